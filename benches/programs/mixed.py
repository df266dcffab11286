"""Does what the input tells this student to do. The soak lists the behaviours."""

import os
import sys
import time

number, *behaviours = map(int, input().split())
behaviour = behaviours[STUDENT]
if behaviour == 1:
    number += 1
elif behaviour == 2:
    print(2 * number)
    sys.exit(3)
elif behaviour == 3:
    os.abort()
elif behaviour == 4 and os.fork() == 0:
    os.setsid()
    time.sleep(600)
    os._exit(0)
elif behaviour == 5:
    open("left", "x").close()
elif behaviour == 6:
    import threading

    threading.Thread(target=print, args=[2 * number]).start()
    sys.exit()
elif behaviour == 7:
    sys.stderr.write("x" * 200_000)
elif behaviour == 8:
    for _ in range(1_000_000):
        print("x" * 1000)
elif behaviour == 9:
    blocks = [bytes([index]) * (1 << 20) for index in range(256)]
elif behaviour == 10:
    while time.process_time() < 60:
        pass
elif behaviour == 11:
    time.sleep(60)
print(2 * number)
