use std::collections::BTreeSet;
use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};

use rustix::fs::{CWD, Mode, mkfifoat};
use tempfile::TempDir;

use super::usage::BLOCK;
use super::*;

fn key(number: u64) -> Key {
    KeyBuilder::new("test").number(number).finish()
}

fn open(folder: &TempDir, blocks: u64) -> Cache {
    Cache::open(Some(folder.path().into()), ByteSize(blocks * BLOCK))
}

fn record(folder: &TempDir, number: u64) -> PathBuf {
    Store::inside(folder.path()).record(&key(number))
}

fn age(path: &Path, hours: u64) {
    let then = SystemTime::now() - Duration::from_secs(hours * 3600);
    File::open(path).unwrap().set_modified(then).unwrap();
}

fn streamed(cache: &Cache, key: &Key) -> Option<Vec<u8>> {
    let mut bytes = Vec::new();
    cache.get_file(key)?.read_to_end(&mut bytes).unwrap();
    Some(bytes)
}

#[test]
fn keys_tell_every_list_of_ingredients_apart() {
    let new = || KeyBuilder::new("test");
    let keys = [
        new().finish(),
        KeyBuilder::new("other").finish(),
        new().text("").finish(),
        new().text("ab").finish(),
        new().text("a").text("b").finish(),
        new().text("ab").text("").finish(),
        new().number(0).finish(),
        new().text(&"\0".repeat(8)).finish(),
        new().key(&Key([b'a'; 32])).finish(),
        new().text(&"a".repeat(32)).finish(),
    ];
    assert_eq!(BTreeSet::from(keys).len(), keys.len());
}

#[test]
fn records_of_any_size_come_back_both_ways() {
    let folder = TempDir::new().unwrap();
    for size in [0, 1, WRITE_BYTES - 1, WRITE_BYTES, 2 * WRITE_BYTES + 1] {
        let contents: Vec<u8> = (0..size).map(|index| (index % 251) as u8).collect();
        open(&folder, 1000).put(&key(size), &contents);
        let cache = open(&folder, 1000);
        assert!(cache.get(&key(size)).as_ref() == Some(&contents));
        assert!(streamed(&cache, &key(size)) == Some(contents));
    }
}

#[test]
fn any_damage_is_a_miss_and_heals() {
    let folder = TempDir::new().unwrap();
    let cache = open(&folder, 100);
    cache.put(&key(1), b"first");
    cache.put(&key(2), b"second");
    let (path, copy) = (record(&folder, 1), folder.path().join("copy"));
    let whole = fs::read(&path).unwrap();
    fs::write(&copy, &whole).unwrap();
    let check = |damage: &dyn Fn() -> io::Result<()>| {
        fs::remove_file(&path).unwrap();
        damage().unwrap();
        assert_eq!((cache.get(&key(1)), streamed(&cache, &key(1))), (None, None));
        cache.put(&key(1), b"first");
        assert_eq!(cache.get(&key(1)).unwrap(), b"first");
    };
    for index in 0..whole.len() {
        let mut flipped = whole.clone();
        flipped[index] ^= 1;
        check(&|| fs::write(&path, &flipped));
        check(&|| fs::write(&path, &whole[..index]));
    }
    check(&|| fs::write(&path, [&whole[..], b"\n"].concat()));
    check(&|| File::create(&path)?.set_len(1 << 40));
    check(&|| fs::copy(record(&folder, 2), &path).map(drop));
    check(&|| fs::create_dir_all(path.join("inner")));
    check(&|| symlink(&copy, &path));
    check(&|| Ok(mkfifoat(CWD, &path, Mode::RWXU)?));
    assert_eq!(cache.warning(), None);
}

#[test]
fn only_the_owner_can_reach_records() {
    let folder = TempDir::new().unwrap();
    open(&folder, 10).put(&key(1), b"secret");
    let path = record(&folder, 1);
    let mode = |path: &Path| path.metadata().unwrap().permissions().mode() & 0o777;
    assert_eq!((mode(path.parent().unwrap()), mode(&path)), (0o700, 0o600));
    fs::set_permissions(path.parent().unwrap(), fs::Permissions::from_mode(0o777)).unwrap();
    open(&folder, 10);
    assert_eq!(mode(path.parent().unwrap()), 0o700);
}

#[test]
fn an_unusable_folder_is_a_warning() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let cache = Cache::open(Some(file.path().into()), ByteSize::mib(1));
    cache.put(&key(1), b"lost");
    cache.trim();
    assert_eq!(cache.get(&key(1)), None);
    assert!(cache.warning().unwrap().starts_with(file.path().to_str().unwrap()));
}

#[test]
fn trimming_keeps_what_was_used_last() {
    let folder = TempDir::new().unwrap();
    let cache = open(&folder, 10);
    cache.trim();
    for number in 0..12 {
        cache.put(&key(number), b"one block");
        age(&record(&folder, number), 100 - number);
    }
    cache.get(&key(0)).unwrap();
    // The writer never trimmed, as after a crash.
    open(&folder, 10).trim();
    let kept: Vec<u64> = (0..12).filter(|&number| record(&folder, number).exists()).collect();
    assert_eq!(kept, [0, 4, 5, 6, 7, 8, 9, 10, 11]);
}

#[test]
fn the_store_is_listed_only_when_it_may_be_full() {
    let folder = TempDir::new().unwrap();
    let (cache, store) = (open(&folder, 10), Store::inside(folder.path()));
    cache.trim();
    let [abandoned, active] = [(); 2].map(|()| store.draft().unwrap());
    age(abandoned.path(), 1);
    cache.put(&key(1), b"small");
    cache.trim();
    assert!(abandoned.path().exists());

    fs::remove_file(store.usage_file()).unwrap();
    mkfifoat(CWD, store.usage_file(), Mode::RWXU).unwrap();
    cache.put(&key(2), b"small");
    cache.trim();
    assert!(!abandoned.path().exists() && active.path().exists());
    assert_eq!(store.usage_file().metadata().unwrap().len(), 2);
}

#[test]
fn a_record_over_the_bound_is_not_kept() {
    let folder = TempDir::new().unwrap();
    let cache = open(&folder, 1);
    cache.put_file(&key(1), io::repeat(0));
    assert_eq!(Store::inside(folder.path()).entries().unwrap().len(), 0);
}

#[test]
fn graders_sharing_a_folder_see_whole_records_or_none() {
    let folder = TempDir::new().unwrap();
    let share = |writer: u8| {
        let cache = open(&folder, 8);
        for round in 0..200 {
            cache.put(&key(round % 5), &[writer; 5000]);
            if let Some(bytes) = cache.get(&key((round + 1) % 5)) {
                assert!(bytes == [bytes[0]; 5000]);
            }
            cache.trim();
        }
        assert_eq!(cache.warning(), None);
    };
    std::thread::scope(|scope| {
        for writer in 0..3 {
            scope.spawn(move || share(writer));
        }
    });
}

#[test]
fn cleaning_spares_other_files() {
    let folder = TempDir::new().unwrap();
    assert_eq!(clean(&folder.path().join("absent")).unwrap(), ByteSize(0));
    let cache = open(&folder, 10);
    cache.put(&key(1), &[0; 100]);
    let others =
        [folder.path().join(key(1).to_string()), record(&folder, 1).with_file_name("notes.txt")];
    others.iter().for_each(|path| fs::write(path, "mine").unwrap());
    assert_eq!(clean(folder.path()).unwrap(), ByteSize(100 + CHECKSUM_BYTES as u64));
    assert_eq!(cache.get(&key(1)), None);
    assert!(others.iter().all(|path| path.exists()));
}

#[test]
fn a_running_grader_outlives_a_clean() {
    let folder = TempDir::new().unwrap();
    let cache = open(&folder, 10);
    clean(folder.path()).unwrap();
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 0);
    cache.put(&key(1), b"again");
    assert_eq!(cache.get(&key(1)).unwrap(), b"again");
}
