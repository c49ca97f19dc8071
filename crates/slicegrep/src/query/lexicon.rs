//! The short forms that programmers write for words.

/// The words of a row stand for each other.
#[rustfmt::skip]
const SHORT_FORMS: &[&[&str]] = &[
    &["address", "addr"], &["allocate", "allocation", "alloc"], &["application", "app"], &["argument", "arg"],
    &["array", "arr"], &["asynchronous", "async"], &["attribute", "attr"], &["authentication", "authorization", "auth"],
    &["boolean", "bool"], &["buffer", "buf"], &["calculate", "calc"], &["callback", "cb"], &["certificate", "cert"],
    &["character", "char"], &["column", "col"], &["command", "cmd"], &["compare", "comparison", "cmp"],
    &["configuration", "config", "cfg", "conf"], &["connection", "conn"], &["constant", "const"], &["context", "ctx"],
    &["convert", "conversion"], &["current", "cur"], &["database", "db"], &["declaration", "decl"],
    &["definition", "define"], &["delete", "del"], &["dependency", "dep"], &["description", "desc"],
    &["descriptor", "fd"], &["destination", "dest", "dst"], &["dictionary", "dict"],
    &["directory", "folder", "dir"], &["documentation", "doc"], &["element", "elem"], &["environment", "env"],
    &["error", "err"], &["exception", "exc"], &["execute", "exec"], &["expression", "expr"], &["extension", "ext"],
    &["filesystem", "fs"], &["format", "fmt"], &["function", "func"], &["generate", "gen"], &["header", "hdr"],
    &["identifier", "ident", "id"], &["image", "img"], &["implementation", "impl"], &["index", "idx"],
    &["information", "info"], &["initialize", "init"], &["integer", "int"], &["iterator", "iter"], &["length", "len"],
    &["library", "lib"], &["manager", "mgr"], &["maximum", "max"], &["memory", "mem"],
    &["message", "msg"], &["minimum", "min"], &["multiply", "multiplication", "mul"], &["number", "num"],
    &["object", "obj"], &["operation", "op"], &["option", "opt"], &["package", "pkg"], &["parameter", "param"],
    &["parse", "parser"], &["password", "passwd", "pwd"], &["permission", "perm"], &["pointer", "ptr"],
    &["position", "pos"], &["power", "pow"], &["previous", "prev"],
    &["process", "proc"], &["property", "prop"], &["receive", "recv"], &["reference", "ref"], &["regexp", "regex"],
    &["register", "registration"], &["repository", "repo"], &["representation", "repr"], &["request", "req"],
    &["resolve", "resolution"], &["response", "resp"], &["separator", "sep"], &["sequence", "seq"],
    &["socket", "sock"], &["source", "src"], &["specification", "spec"], &["statement", "stmt"],
    &["statistics", "stats"], &["string", "str"], &["synchronous", "sync"], &["system", "sys"],
    &["temporary", "temp", "tmp"], &["terminal", "term", "tty"], &["transaction", "txn"], &["utility", "util"],
    &["value", "val"], &["variable", "var"], &["vector", "vec"], &["verify", "verification"], &["windows", "win"],
];

/// The other forms of `word`, which is in lower case and may be inflected.
pub(super) fn other_forms(word: &str) -> impl Iterator<Item = &'static str> {
    let is_form = move |form: &&str| {
        let base = if form.len() > 5 { form.trim_end_matches(['e', 'y']) } else { form };
        word.strip_prefix(base)
            .is_some_and(|end| ["", "s"].contains(&end) || (form.len() > 4 && end.len() <= 5))
    };
    let row = SHORT_FORMS.iter().find(move |row| row.iter().any(is_form));
    row.into_iter().flat_map(|row| row.iter().copied()).filter(move |form| !is_form(form))
}
