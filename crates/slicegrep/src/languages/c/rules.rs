//! How names are tied to declarations. An `#include` is not followed: what a header declares is seen everywhere.

use crate::symbols::rules::{BareMembers, Gives, Library, Packages, Rules};
use crate::text::is_among;

const SHARED: Rules = Rules {
    packages: Packages::ByPath,
    compiles_files_apart: true,
    joins_names: Some("##"),
    namespace_macro: Some("NAMESPACE"),
    included: |line| line.strip_prefix("#include")?.split(['"', '<', '>']).nth(1),
    is_header: |path| !is_among(path.rsplit('.').next().unwrap_or(""), "c cc cpp cxx c++ cu ino"),
    keywords: "alignas alignof auto bool break case catch char class const constexpr continue decltype default delete do
        double else enum explicit extern false float for friend goto if inline int long mutable namespace new noexcept
        nullptr operator private protected public register restrict return short signed sizeof static struct switch
        template this throw true try typedef typename union unsigned using virtual void volatile while",
    library: Library {
        reserved: "NULL bool errno false true offsetof size_t ssize_t ptrdiff_t off_t intptr_t uintptr_t int8_t uint8_t
            int16_t uint16_t int32_t uint32_t int64_t uint64_t va_copy calloc free malloc realloc memcmp memcpy memmove
            memset snprintf vsnprintf strcasecmp strncasecmp strdup strndup strerror strnlen",
        protocol_sets: &["begin() end()", "lock() unlock()"],
        holders: "array deque list set shared_ptr span unique_ptr unordered_set vector",
        maps: "map unordered_map multimap",
        numbers: "bool char short int unsigned long size_t int8_t uint8_t int16_t uint16_t int32_t uint32_t int64_t uint64_t
            unsigned_char unsigned_int unsigned_long long_long unsigned_long_long float double",
        narrows_numbers: true,
        closed: "string * vector map set unordered_map unordered_set deque list array pair string_view unique_ptr shared_ptr optional",
        methods: &[
            ("at front back top value", Gives::Item),
            ("begin end cbegin rbegin find lower_bound upper_bound data", Gives::Sequence),
            ("get release lock substr", Gives::Same),
            ("first", Gives::First),
            ("second", Gives::Second),
            ("size length", Gives::Type("size_t")),
        ],
        helpers: &[("std.move std.forward", Gives::Same), ("make_unique make_shared", Gives::SequenceOfIt)],
        adders: "push_back",
        ..Library::EMPTY
    },
    ..Rules::DEFAULT
};

pub(super) static C: Rules = SHARED;

pub(super) static CPP: Rules = Rules {
    bare_members: BareMembers::Everywhere,
    has_overloads: true,
    // Any constructor may convert.
    conversion_mark: Some("("),
    reopens_types: true,
    specializes: true,
    ..SHARED
};
