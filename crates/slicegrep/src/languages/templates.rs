//! Templates that a program fills in. They are not parsed, so each word in one may be a use.

use crate::languages::language::Language;

pub(super) static LANGUAGES: [Language; 7] = [
    template("erb rhtml haml slim jbuilder", "template ruby"),
    template("jinja jinja2 j2 mako", "template python"),
    template("ejs pug njk hbs handlebars", "template script"),
    template("twig latte", "template php"),
    template("cshtml razor aspx ascx xaml axaml", "template c#"),
    template("jsp jspx ftl ftlh vm", "template jvm"),
    template("tmpl gotmpl gohtml templ", "template go"),
];

const fn template(suffixes: &'static str, families: &'static str) -> Language {
    Language { suffixes, families, ..Language::DATA }
}
