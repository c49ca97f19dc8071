//! The lists that lack an entry which a change adds to another.

use super::project::Project;

const GLAZES: &str = "--- glazes.py
GLAZES = [
    'ash-white',
    'tenmoku',
    'shino',
    'oribe',
]
--- web/colours.ts
export const COLOURS = {
  ashWhite: 1,
  tenmoku: 2,
  shino: 3,
  oribe: 4,
};
--- price.go
package shop

func price(glaze Glaze) int {
	switch glaze {
	case GlazeAshWhite:
		return 1
	case GlazeTenmoku:
		return 2
	case GlazeShino:
		return 3
	}
	return 0
}
--- stock.json
{\"glazes\": [\"tenmoku\", \"shino\", \"oribe\", \"ash_white\"]}
--- favourites.py
FAVOURITES = ['shino', 'salt']
--- tests/test_glazes.py
ALL = ['ash-white', 'tenmoku', 'shino', 'oribe']";

fn lacking(project: &Project) -> Vec<String> {
    let lists = project.review().lists.into_iter();
    let mut all: Vec<_> =
        lists.map(|list| format!("{}:{} {}", list.file, list.line_start, list.lacks)).collect();
    all.sort();
    all
}

#[test]
fn lists_in_any_language_and_spelling_are_named_until_they_have_the_entry() {
    let project = Project::committed(GLAZES);
    project.edit("glazes.py", "]", "    'rice-ash',\n]");
    assert_eq!(
        lacking(&project),
        ["price.go:5 rice-ash", "stock.json:1 rice-ash", "web/colours.ts:2 rice-ash"]
    );
    project.edit("price.go", "\t}", "\tcase GlazeRiceAsh:\n\t\treturn 4\n\t}");
    project.edit("stock.json", "]", ", \"rice_ash\"]");
    project.edit("web/colours.ts", "}", "  riceAsh: 5,\n}");
    assert_eq!(lacking(&project), [""; 0]);
}

#[test]
fn a_case_of_a_switch_and_a_row_of_a_table_are_entries() {
    let row = |name| format!("  {{\n    name: '{name}',\n    cone: 6,\n  }},\n");
    let table = ["tenmoku", "shino", "oribe"].map(row).concat();
    let project =
        Project::committed(&format!("{GLAZES}\n--- table.js\nconst TABLE = [\n{table}];"));
    project.edit("table.js", "];", &(row("nuka") + "];"));
    assert!(lacking(&project).contains(&"glazes.py:3 nuka".into()));
}

#[test]
fn imports_and_local_variables_are_no_lists() {
    let file = "import os\nimport re\nimport sys\n\ndef run():\n    left = 1\n    right = 2\n    top = 3\n";
    let project = Project::committed(&format!("--- a.py\n{file}\n--- b.py\n{file}"));
    project.edit("a.py", "import sys\n", "import sys\nimport time\n");
    project.edit("a.py", "    top = 3\n", "    top = 3\n    bottom = 4\n");
    assert_eq!(lacking(&project), [""; 0]);
}

#[test]
fn a_few_names_that_many_lists_have_tell_nothing() {
    let list = "SIZES = [\n    'small',\n    'medium',\n    'large',\n]\n";
    let lacking_among = |files: usize| {
        let fixture: String =
            (0..files).map(|number| format!("--- m{number}.py\n{list}")).collect();
        let project = Project::committed(&fixture);
        project.edit("m0.py", "]", "    'huge',\n]");
        lacking(&project).len()
    };
    assert_eq!([lacking_among(4), lacking_among(5)], [3, 0]);
}

#[test]
fn a_neighbour_without_letters_is_no_name() {
    let project = Project::committed(
        "--- a.js\nconst { __, _x, sprintf, _nx } = wp.i18n;\nconst café = sprintf(_x, _nx);",
    );
    project.edit("a.js", "_nx }", "_nx, isRTL }");
    assert_eq!(lacking(&project), [""; 0]);
}

#[test]
fn an_entry_counts_anywhere_in_a_long_list() {
    let list = format!(
        "NAMES = [\n{}]\n",
        (0..100).map(|number| format!("    'name{number}x',\n")).collect::<String>()
    );
    let project = Project::committed(&format!("--- a.py\n{list}--- b.py\n{list}"));
    project.edit("a.py", "    'name2x',\n", "    'name2x',\n    'nuka',\n");
    assert_eq!(lacking(&project).len(), 1);
    project.edit("b.py", "]", "    'nuka',\n]");
    assert_eq!(lacking(&project), [""; 0]);
}

#[test]
fn a_renamed_function_is_no_new_entry() {
    let list = "STEPS = [\n    load_pots,\n    fire_pots,\n    cool_pots,\n    sell_pots,\n";
    let project = Project::committed(&format!(
        "--- a.py\ndef wash_pots():\n    return scrub(1, 2)\n\n{list}    wash_pots,\n]\n--- b.py\n{list}]"
    ));
    project.edit("a.py", "wash_pots,", "rinse_pots,");
    assert_eq!(lacking(&project), ["b.py:2 rinse_pots"]);
    project.edit("a.py", "def wash_pots", "def rinse_pots");
    assert_eq!(lacking(&project), [""; 0]);
}
