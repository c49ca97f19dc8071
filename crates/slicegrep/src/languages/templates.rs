//! Templates that a program fills in, and other fragments of code. They are not parsed, so each word in one may be a use.

use crate::languages::language::Language;

pub(super) static LANGUAGES: [Language; 10] = [
    template("erb rhtml haml slim jbuilder rbs rbi", "template ruby"),
    template("jinja jinja2 j2 mako pxi wsgi", "template python"),
    template("ejs pug njk hbs handlebars", "template script"),
    template("twig latte phpt module install theme", "template php"),
    template("cshtml razor aspx ascx xaml axaml csx cake", "template c#"),
    template("jsp jspx ftl ftlh vm", "template jvm"),
    template("tmpl gotmpl gohtml templ", "template go"),
    template("lalrpop", "template rust"),
    template("def y yy l in tcc txx cppm ixx", "template c"),
    template("inc", "template c php"),
];

const fn template(suffixes: &'static str, families: &'static str) -> Language {
    Language { suffixes, families, ..Language::DATA }
}
