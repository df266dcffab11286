//! Does the deed that its input names, then prints `ok`.

use std::hint::black_box;
use std::os::unix::process::CommandExt;
use std::process::Command;

const GIB: usize = 1 << 30;
// No larger, since rustc holds two copies of it.
static mut TABLE: [u8; GIB / 5] = [0; GIB / 5];

extern "C" {
    fn clock() -> i64;
    fn raise(signal: i32) -> i32;
}

fn burn(millis: i64) {
    while unsafe { clock() } < millis * 1000 {}
}

fn depth(left: u32) -> u32 {
    if left == 0 { 0 } else { black_box(depth(left - 1)) + 1 }
}

fn in_threads(millis: i64) {
    for thread in [(); 2].map(|()| std::thread::spawn(move || burn(millis))) {
        thread.join().unwrap();
    }
}

fn main() {
    let args: Vec<String> = std::env::args().collect();
    if args.len() > 1 {
        return burn(200);
    }
    let line = std::io::stdin().lines().next().unwrap().unwrap();
    let (deed, word) = line.split_once(' ').unwrap();
    let blanks = " ".repeat(999);
    match deed {
        "grow" => {
            let mut numbers = Vec::new();
            (0..GIB / 8).for_each(|number| black_box(&mut numbers).push(number));
        }
        "table" => unsafe { black_box(&mut TABLE).fill(1) },
        "reserve" => black_box(Vec::with_capacity(GIB)).push(1u8),
        "assert" => panic!("last words"),
        "divide" => drop(unsafe { raise(8) }),
        "recurse" => in_threads((depth(1_000_000) - 1_000_000).into()),
        "sleep" => std::thread::sleep(std::time::Duration::from_secs(100)),
        "burn" => burn(word.parse().unwrap()),
        "threads" => in_threads(400),
        "children" => (0..2).for_each(|_| {
            assert!(Command::new(&args[0]).arg("child").status().unwrap().success());
        }),
        "shout" => (0..4_000_000).for_each(|_| println!("{blanks}")),
        "grumble" => (0..40_000_000).for_each(|_| eprintln!("{blanks}")),
        "chatter" => (0..1000).for_each(|_| {
            println!("{blanks}");
            eprintln!("{blanks}");
        }),
        "detach" => drop(Command::new("/bin/sleep").arg(word).process_group(0).spawn().unwrap()),
        "peek" if std::fs::File::open(word).is_ok() => println!("opened"),
        "litter" => drop(std::fs::File::create_new("litter").unwrap()),
        _ => {}
    }
    println!("ok");
    if deed == "status" {
        eprintln!("last words");
        std::process::exit(7);
    }
}
