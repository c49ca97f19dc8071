//! How names are tied to declarations.

use super::modules::{find_global, find_module};
use crate::symbols::rules::{Edit, Gives, Library, Rules};
use crate::syntax::facts::{ByteRange, Shorthand};
use Gives::{
    Argument, Item, Itself, Keys, Mapped, Numbered, Returned, Same, Sequence, SequenceOfIt, Type,
    Values, WrappedItem,
};

pub(super) static RULES: Rules = Rules {
    find_module,
    passed_on_from: super::modules::passed_on_from,
    has_global_packages: true,
    find_entry: super::modules::find_entry,
    find_global,
    separates_members: true,
    has_extensions: true,
    extension_keyword: Some("impl"),
    index_member: "index",
    spell_out,
    keywords: "as async await break const continue crate dyn else enum extern false fn for if impl in let loop match mod
        move mut pub ref return self Self static struct super trait true type unsafe use where while",
    library: Library {
        globals: "AsMut AsRef Box Clone Copy Default DoubleEndedIterator Drop Eq Err ExactSizeIterator Extend Fn FnMut FnOnce
            From FromIterator Into IntoIterator Iterator None Ok Option Ord PartialEq PartialOrd Result Send Sized Some
            String Sync ToOwned ToString TryFrom TryInto Unpin Vec drop
            bool char f32 f64 i8 i16 i32 i64 i128 isize str u8 u16 u32 u64 u128 usize",
        any: "_",
        futures: "Future",
        pointers: "Box Rc Arc Cow Pin Ref RefMut MutexGuard RwLockReadGuard RwLockWriteGuard LazyLock Lazy ManuallyDrop",
        holders: "HashSet Result",
        maps: "HashMap BTreeMap IndexMap",
        closed: "str String slice Vec VecDeque Option Result HashMap BTreeMap HashSet BTreeSet Path PathBuf usize u8 u32 u64 bool char",
        methods: &[
            ("clone", Itself),
            ("as_ref as_mut as_deref as_deref_mut as_slice as_str by_ref chain cloned copied filter inspect map_err ok ok_or ok_or_else
              or or_else peekable rev skip skip_while take take_while to_owned to_vec context with_context trim", Same),
            ("unwrap expect unwrap_or unwrap_or_else unwrap_or_default borrow borrow_mut get_or_init get_or_insert_with or_default
              or_insert or_insert_with into_inner", Item),
            ("get get_mut first last first_mut last_mut pop pop_front pop_back next peek find nth max_by_key min_by_key entry lock", WrappedItem),
            ("iter iter_mut into_iter drain", Sequence),
            ("keys into_keys", Keys),
            ("values values_mut into_values", Values),
            ("enumerate", Numbered),
            ("map", Mapped),
            ("and_then filter_map find_map flat_map", Returned),
            ("collect", Argument),
            ("to_string to_lowercase to_uppercase", Type("String")),
            ("len count", Type("usize")),
            ("as_bytes", Type("slice")),
        ],
        helpers: &[
            ("Some Ok Mutex.new RwLock.new RefCell.new Cell.new", SequenceOfIt),
            ("Box.new Rc.new Arc.new Rc.clone Arc.clone Box.pin mem.take mem.replace", Same),
            ("String.new String.from String.with_capacity", Type("String")),
            ("Vec.new Vec.with_capacity", Type("Vec")),
            ("HashMap.new HashMap.default BTreeMap.new", Type("HashMap")),
            ("HashSet.new HashSet.default BTreeSet.new", Type("HashSet")),
            ("Path.new PathBuf.from PathBuf.new", Type("Path")),
        ],
        callbacks: "all and_then any filter filter_map find find_map flat_map for_each inspect is_some_and is_none_or map max_by_key
            min_by_key position retain skip_while sort_by_key sort_unstable_by_key take_while",
        ..Library::EMPTY
    },
    ..Rules::DEFAULT
};

/// In a pattern, `ref` and `mut` belong to the variable.
fn spell_out(text: &str, at: ByteRange, side: Shorthand, new: &str) -> Edit {
    let before = &text[..at.start as usize];
    let bare =
        ["mut ", "ref "].iter().fold(before, |rest, word| rest.strip_suffix(word).unwrap_or(rest));
    let (marks, old) = (&before[bare.len()..], at.of(text));
    let [key, variable] = if side == Shorthand::Key { [new, old] } else { [old, new] };
    Edit {
        range: ByteRange { start: bare.len() as u32, ..at },
        text: format!("{key}: {marks}{variable}"),
    }
}
