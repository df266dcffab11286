"""Does the deed that its input names, then prints `ok`. It runs on CPython and PyPy."""

import mmap
import os
import signal
import sys
import threading
import time

GIB = 1 << 30
BLANKS = " " * 999


def burn(millis: int) -> None:
    while time.process_time() * 1000 < millis:
        pass


def depth(left: int) -> int:
    return depth(left - 1) + 1 if left else 0


def in_threads(millis: int) -> None:
    threads = [threading.Thread(target=burn, args=[millis]) for _ in range(2)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()


deed, word = input().split()
if deed == "grow":
    blocks = [bytes([index % 256]) * (1 << 20) for index in range(1024)]
elif deed == "table":
    table = [1] * (GIB // 8)
elif deed == "reserve":
    mmap.mmap(-1, GIB, mmap.MAP_PRIVATE)[0] = 1
elif deed == "assert":
    raise AssertionError("last words")
elif deed == "divide":
    os.kill(os.getpid(), signal.SIGFPE)
elif deed == "recurse":
    sys.setrecursionlimit(1_100_000)
    # A frame of PyPy's takes a kilobyte.
    calls = 200_000 if sys.implementation.name == "pypy" else 1_000_000
    in_threads(depth(calls) - calls)
elif deed == "sleep":
    time.sleep(100)
elif deed == "burn":
    burn(int(word))
elif deed == "threads":
    in_threads(400)
elif deed == "children":
    for _ in range(2):
        if os.fork() == 0:
            burn(200)
            os._exit(0)
        os.wait()
elif deed == "shout":
    for _ in range(4_000_000):
        print(BLANKS)
elif deed == "grumble":
    for _ in range(40_000_000):
        print(BLANKS, file=sys.stderr)
elif deed == "chatter":
    for _ in range(1000):
        print(BLANKS)
        print(BLANKS, file=sys.stderr)
elif deed == "detach":
    import subprocess

    subprocess.Popen(["/bin/sleep", word], start_new_session=True)
elif deed == "peek":
    try:
        open(word).close()
        print("opened")
    except OSError:
        pass
elif deed == "litter":
    open("litter", "x").close()
print("ok")
if deed == "status":
    print("last words", file=sys.stderr)
    sys.exit(7)
