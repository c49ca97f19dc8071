//! The rules in which the languages differ.

#[derive(Clone, Copy, Debug, PartialEq, Eq, bitcode::Encode, bitcode::Decode)]
pub(super) enum Language {
    Python,
    /// JavaScript and TypeScript.
    Script,
    Go,
    Rust,
    Java,
    CSharp,
    Kotlin,
    /// C and C++.
    C,
    Ruby,
    Php,
}

use Language::{C, CSharp, Go, Java, Kotlin, Php, Python, Ruby, Rust, Script};

impl Language {
    pub fn of(path: &str) -> Option<Language> {
        Some(match path.rsplit_once('.')?.1 {
            "py" | "pyi" | "pyw" | "ipynb" => Python,
            "js" | "jsx" | "mjs" | "cjs" | "ts" | "mts" | "cts" | "tsx" | "vue" | "svelte" => {
                Script
            }
            "go" => Go,
            "rs" => Rust,
            "java" => Java,
            "cs" => CSharp,
            "kt" | "kts" => Kotlin,
            "c" | "h" | "cc" | "cpp" | "cxx" | "hh" | "hpp" | "hxx" => C,
            "rb" | "rake" => Ruby,
            "php" => Php,
            _ => return None,
        })
    }

    /// An assignment declares its variable, for the whole function.
    pub fn declares_by_assigning(self) -> bool {
        matches!(self, Python | Ruby | Php)
    }

    /// A local hides other names only from where it is declared.
    pub fn declares_in_order(self) -> bool {
        !self.declares_by_assigning() && self != Script
    }

    /// A member can be named with no receiver.
    pub fn has_implicit_this(self) -> bool {
        matches!(self, Java | CSharp | Kotlin | C | Ruby)
    }

    /// Functions of one name are different functions.
    pub fn has_overloads(self) -> bool {
        matches!(self, Java | CSharp | Kotlin | C)
    }

    /// A type fits an interface without saying so.
    pub fn is_structural(self) -> bool {
        matches!(self, Python | Script | Go | Ruby)
    }

    /// A type may be declared again, to add to it.
    pub fn reopens_types(self) -> bool {
        matches!(self, CSharp | C | Ruby)
    }

    /// Top-level names are shared by all the files of a named package.
    pub fn has_packages(self) -> bool {
        matches!(self, Java | CSharp | Kotlin | C | Ruby | Php)
    }

    /// A method can be given to a type of another library.
    pub fn has_extensions(self) -> bool {
        matches!(self, Rust | CSharp | Kotlin | Ruby)
    }
}
