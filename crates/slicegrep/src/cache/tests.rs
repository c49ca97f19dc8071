//! The cache changes no report, whatever happens to the files or to itself.
//!
//! These tests are inside the crate because there a file settles in milliseconds.

use std::fs;
use std::path::{Path, PathBuf};

use fastrand::Rng;
use tempfile::TempDir;

use super::{FillOptions, Head, SegmentBuilder, SegmentSet, Store};
use crate::engine::prepare;
use crate::files::{FileId, FileTree, Root, SETTLING};
use crate::fuzzing::files_below;
use crate::index::Index;
use crate::query::Query;
use crate::request::Request;
use crate::tests::project::git;
use crate::{Cache, Options, Report, Searcher, search};

const WORDS: &[&str] = &[
    "load", "cache", "load_cache", "retryLimit", "größe", "\u{212a}elvin", "解析配置", "items",
    "socket", "404",
];
const PATTERNS: &[&str] = &[
    "load_cache",
    "retry_limit",
    "retryLimt",
    "kelvin",
    "GRÖSSE|größe",
    "解析配置",
    r"sock\w+\(",
    "(load|item)s? =",
    "items|socket|absent",
    "how is the cache loaded",
    "retry the socket 404 times",
    "(?<=def )load",
    "Box.load",
    "nowhere_at_all",
];
const FOLDERS: &[&str] = &["", "src", "src/deep", "tests", "lib"];
const NAMES: &[&str] = &["a.py", "b.py", "c.py", "d.md", "e.rs", ".env"];

struct World {
    scratch: TempDir,
    rng: Rng,
}

impl World {
    fn new(seed: u64) -> World {
        let mut world = World { scratch: TempDir::new().unwrap(), rng: Rng::with_seed(seed) };
        (0..14).for_each(|_| world.write());
        world
    }

    fn root(&self) -> PathBuf {
        self.scratch.path().join("project")
    }

    fn options(&self) -> Options {
        let cache = Cache::At(self.scratch.path().join("cache"));
        Options {
            cache,
            working_dir: Some(self.root()),
            budget: 600,
            semantic: false,
            ..Options::default()
        }
    }

    fn pick(&mut self, from: &[&'static str]) -> &'static str {
        self.rng.choice(from).unwrap()
    }

    fn folder(&mut self) -> PathBuf {
        self.root().join(self.pick(FOLDERS))
    }

    fn file(&mut self) -> PathBuf {
        let folder = self.folder();
        fs::create_dir_all(&folder).unwrap();
        folder.join(self.pick(NAMES))
    }

    fn write(&mut self) {
        let mut text = String::new();
        for _ in 0..self.rng.usize(..30) {
            let [a, b] = [(); 2].map(|()| self.pick(WORDS));
            text += &match self.rng.usize(..80) {
                0 => "\0\n".to_owned(),
                1..25 => format!("def {a}({b}):\n"),
                _ => format!("    {a} = {b}({})\n", self.rng.u8(..)),
            };
        }
        fs::write(self.file(), text).unwrap();
    }

    fn git(&self, arguments: &str) {
        git(&self.root(), &arguments.split(' ').collect::<Vec<_>>());
    }

    fn commit(&self) {
        self.git("add .");
        self.git("commit -m load-the-cache");
    }

    /// Any step may fail for want of its file, which is one more case.
    fn change(&mut self) {
        let (file, other, folder) =
            (self.file(), self.file(), self.root().join(self.pick(&FOLDERS[1..])));
        match self.rng.usize(..13) {
            0 => drop(fs::remove_file(file)),
            1 => drop(fs::rename(file, other)),
            2 => drop(fs::remove_dir_all(folder)),
            3 => {
                let aside = self.scratch.path().join("aside");
                let _ = fs::rename(&folder, &aside);
                let _ = fs::rename(self.root().join("lib"), &folder);
                let _ = fs::rename(&aside, self.root().join("lib"));
            }
            4 => {
                let name = self.pick(&[".gitignore", ".ignore"]);
                fs::write(
                    self.folder().join(name),
                    self.pick(&["", "*.md", "deep/", "a.py", "!a.py"]),
                )
                .ok();
            }
            5 => drop(fs::write(self.root().join(".git/info/exclude"), self.pick(&["", "b.py"]))),
            6 => {
                self.commit();
                let branch = self.pick(&["one", "two"]);
                self.git(&format!("switch {branch}"));
            }
            7 => edit_quietly(&file),
            8 => self.damage(),
            _ => self.write(),
        }
    }

    fn damage(&mut self) {
        for file in files_below(&self.scratch.path().join("cache")) {
            let Ok(mut bytes) = fs::read(&file) else { continue };
            let at = self.rng.usize(..bytes.len().max(1));
            match self.rng.usize(..6) {
                0 => bytes.truncate(at),
                1 => bytes.iter_mut().skip(at).step_by(700).for_each(|byte| *byte ^= 1),
                2 => bytes.fill(0),
                _ => continue,
            }
            let _ = fs::write(file, bytes);
        }
    }

    fn index(&self) -> usize {
        prepare(Path::new("."), &self.options(), &|_| {}).unwrap().scanned
    }

    fn uncached(&self, path: &str, pattern: &str) -> Report {
        search(path, pattern, &Options { cache: Cache::Off, ..self.options() }).unwrap()
    }
}

/// Keeps the size, and puts the time of modification back.
fn edit_quietly(file: &Path) {
    if let (Ok(text), Ok(before)) = (fs::read_to_string(file), fs::metadata(file)) {
        fs::write(file, text.replace("items", "mites").replace("socket", "kelvin")).unwrap();
        fs::File::options()
            .write(true)
            .open(file)
            .unwrap()
            .set_modified(before.modified().unwrap())
            .unwrap();
    }
}

#[test]
fn cached_resident_and_uncached_reports_are_identical() {
    for seed in 0..4 {
        let (mut world, resident) = (World::new(seed), Searcher::new());
        world.git("init --initial-branch one");
        world.commit();
        world.git("branch two");
        world.index();
        for step in 0..45 {
            world.change();
            if world.rng.u8(..4) == 0 {
                std::thread::sleep(SETTLING);
            }
            let (path, pattern) = (world.pick(&[".", ".", "src"]), world.pick(PATTERNS));
            fs::create_dir_all(world.root().join(path)).unwrap();
            let expected = world.uncached(path, pattern);
            assert_eq!(
                resident.search(path, pattern, &world.options()).unwrap(),
                expected,
                "seed {seed}, step {step}"
            );
            assert_eq!(
                search(path, pattern, &world.options()).unwrap(),
                expected,
                "seed {seed}, step {step}"
            );
        }
    }
}

#[test]
fn a_whole_index_answers_every_pattern_as_a_scan_does() {
    for seed in 10..14 {
        let world = World::new(seed);
        let secrets =
            files_below(&world.root()).iter().filter(|file| file.ends_with(".env")).count();
        assert_eq!(world.index(), secrets);
        for pattern in PATTERNS {
            assert_eq!(
                search(".", pattern, &world.options()).unwrap(),
                world.uncached(".", pattern),
                "{pattern}"
            );
        }
    }
}

/// The files below `path` that a search for `pattern` would read in stage one.
fn candidates(world: &World, path: &str, pattern: &str) -> Vec<String> {
    let Request { files, cache, pattern: options, .. } = Request::new(&world.options()).unwrap();
    let tree = FileTree::walk(Root::resolve(Path::new(path), "", &files).unwrap(), &files).unwrap();
    let store = super::open(&tree, &cache).unwrap().unwrap();
    let matcher = Query::parse(pattern, options).unwrap().as_typed().unwrap().unwrap();
    Index::open(&store, &tree)
        .narrow(&matcher)
        .files
        .into_iter()
        .map(|file| tree.shown_path(file))
        .collect()
}

#[test]
fn searches_build_an_index_that_a_subfolder_shares_and_that_heals() {
    let mut world = World::new(20);
    files_below(&world.root())
        .iter()
        .filter(|file| file.ends_with(".env"))
        .for_each(|file| fs::remove_file(file).unwrap());
    fs::create_dir_all(world.root().join("src")).unwrap();
    fs::write(world.root().join("src/rare.py"), "zebra_crossing = 1\n").unwrap();
    std::thread::sleep(SETTLING);
    for _ in 0..2 {
        assert!(candidates(&world, ".", "zebra_crossing").len() > 5);
        // Each search indexes at least one file, however slow the machine.
        (0..10).for_each(|_| drop(search(".", "load", &world.options())));
        assert_eq!(candidates(&world, "src", "zebra_crossing"), ["src/rare.py"]);
        (0..30).for_each(|_| world.damage());
    }
}

#[test]
fn other_checkouts_share_the_index_for_all_that_is_unchanged() {
    let world = World::new(22);
    for name in ["rare", "plain", "edited"] {
        fs::write(world.root().join(format!("{name}.py")), format!("{name}_zebra = 1\n")).unwrap();
    }
    // A file as young as git's index is not trusted.
    let settle = |folder: &str| {
        std::thread::sleep(SETTLING);
        git(
            &world.root().join(folder),
            &["update-index", "--force-write-index", "--really-refresh"],
        );
    };
    world.git("init");
    world.commit();
    settle(".");
    world.index();
    for (command, folder) in [("worktree add", "../second"), ("clone .", "../third")] {
        world.git(&format!("{command} {folder}"));
        settle(folder);
        let read = || {
            let files = candidates(&world, folder, "rare_zebra").into_iter();
            files
                .filter_map(|file| Some(file.strip_suffix(".py")?[folder.len() + 1..].to_owned()))
                .collect::<Vec<_>>()
        };
        assert_eq!(read(), ["rare"]);
        fs::write(world.root().join(folder).join("edited.py"), "rare_zebra = 123\n").unwrap();
        assert_eq!(read(), ["edited", "rare"]);
        fs::write(world.root().join(folder).join(".gitattributes"), "* ident\n").unwrap();
        git(&world.root().join(folder), &["add", ".gitattributes"]);
        assert!(read().contains(&"plain".into()));
    }
}

#[test]
fn many_edits_leave_few_segments() {
    let mut world = World::new(21);
    for _ in 0..25 {
        world.write();
        world.index();
    }
    let segments = files_below(&world.scratch.path().join("cache"));
    assert!(segments.iter().filter(|file| file.parent().unwrap().ends_with("index")).count() <= 10);
}

#[test]
fn a_cache_that_cannot_be_written_changes_nothing() {
    let world = World::new(22);
    fs::write(world.scratch.path().join("cache"), "a file where the folder should be").unwrap();
    std::thread::sleep(SETTLING);
    assert_eq!(search(".", "load", &world.options()).unwrap(), world.uncached(".", "load"));
    assert!(prepare(Path::new("."), &world.options(), &|_| {}).is_err());
}

#[test]
fn a_store_that_writes_elsewhere_still_reads_the_first_and_never_changes_it() {
    struct Nothing;
    impl SegmentBuilder for Nothing {
        type Scratch = ();
        type Digest = ();
        fn digest(&self, (): &mut (), _: &FileTree, _: FileId) -> Option<()> {
            Some(())
        }
        fn assemble(&self, files: Vec<()>, head: &mut Head) -> Vec<u8> {
            head.marks = vec![0; files.len()];
            Vec::new()
        }
    }
    let (world, at) = (World::new(24), TempDir::new().unwrap());
    let open = |store: &Store| {
        std::thread::sleep(SETTLING);
        let files = Request::new(&world.options()).unwrap().files;
        let tree =
            FileTree::walk(Root::resolve(Path::new("."), "", &files).unwrap(), &files).unwrap();
        let set = SegmentSet::open(store, "kind", &tree, |_| true);
        let options = FillOptions { is_whole_walk: true, waits: true, progress: &|_| true };
        set.fill(&tree, &Nothing, &options).unwrap();
        set.missing.len()
    };
    let first = Store::new(&at.path().join("first"), &world.root(), 1 << 20);
    first.put("entry", &1u8);
    assert!(open(&first) > 2);
    let before = files_below(&first.folder);

    let second = first.clone().writing_into(&at.path().join("second"));
    fs::write(world.root().join("new.py"), "load = 1\n").unwrap();
    assert_eq!((open(&second), open(&second), second.get::<u8>("entry")), (1, 0, Some(1)));
    second.put("entry", &2u8);
    assert_eq!((first.get::<u8>("entry"), second.get::<u8>("entry")), (Some(1), Some(2)));
    assert_eq!(files_below(&first.folder), before);
}

#[test]
fn nothing_of_a_secret_file_is_cached_even_when_it_is_named() {
    let world = World::new(23);
    fs::write(world.root().join(".env.py"), "hunter_two = 1\n".repeat(100)).unwrap();
    assert_eq!(search(".env.py", "hunter_two", &world.options()).unwrap().total_matches, 100);
    assert_eq!(files_below(&world.scratch.path().join("cache")), [] as [PathBuf; 0]);
    world.index();
    assert!(candidates(&world, ".", "nowhere_at_all").contains(&".env.py".to_owned()));
}

#[cfg(unix)]
#[test]
fn only_the_owner_can_read_the_cache() {
    use std::os::unix::fs::PermissionsExt;
    let world = World::new(24);
    world.index();
    let files = files_below(&world.scratch.path().join("cache"));
    assert!(files.len() > 3);
    for path in files.iter().flat_map(|file| [file, file.parent().unwrap()]) {
        assert_eq!(fs::metadata(path).unwrap().permissions().mode() & 0o077, 0, "{path:?}");
    }
}

#[test]
fn a_resident_searcher_sees_a_write_through_a_hard_link_and_a_swapped_root() {
    let (world, resident) = (World::new(25), Searcher::new());
    let found = || resident.search(".", "zebra", &world.options()).unwrap().matched;
    let outside = world.scratch.path().join("outside.py");
    fs::write(&outside, "horse\n").unwrap();
    fs::create_dir(world.root().join("linked")).unwrap();
    fs::hard_link(&outside, world.root().join("linked/inside.py")).unwrap();
    assert!(!found());
    fs::write(&outside, "zebra\n").unwrap();
    assert!(found());
    fs::rename(world.root(), world.scratch.path().join("old")).unwrap();
    fs::create_dir_all(world.root().join("linked")).unwrap();
    assert_eq!(resident.search(".", "zebra", &world.options()).unwrap().files_searched, 0);
}

#[test]
fn the_cap_evicts_other_projects_first_and_no_foreign_file() {
    let home = TempDir::new().unwrap();
    fs::create_dir(home.path().join("notes")).unwrap();
    fs::write(home.path().join("notes/mine"), [0; 300_000]).unwrap();
    let [old, new] =
        ["/old", "/new"].map(|project| Store::new(home.path(), Path::new(project), 200_000));
    let noise: Vec<u64> = (0..5000).map(|n: u64| n.wrapping_mul(0x9E37_79B9_7F4A_7C15)).collect();
    old.put("entry", &noise);
    for number in 0..9 {
        new.put(&format!("entry-{number}"), &noise);
        new.maintain();
    }
    let projects = super::projects(home.path());
    assert_eq!(
        projects.iter().map(|cached| cached.project.to_str().unwrap()).collect::<Vec<_>>(),
        ["/new"]
    );
    assert!(
        (100_000..200_000).contains(&projects[0].bytes) && home.path().join("notes/mine").exists()
    );
}

#[test]
fn an_entry_of_another_version_or_project_is_not_read() {
    let home = TempDir::new().unwrap();
    let ours = Store::new(home.path(), Path::new("/project"), 1 << 20);
    let mut theirs = ours.clone();
    theirs.folder.set_file_name("0000000000000000-0000000000000001");
    theirs.put("entry", &7_u32);
    assert_eq!(theirs.get("entry"), Some(7_u32));
    fs::rename(&theirs.folder, &ours.folder).unwrap();
    assert_eq!(ours.get::<u32>("entry"), None);
}
