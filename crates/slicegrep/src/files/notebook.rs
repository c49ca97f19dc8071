//! Reads a Jupyter notebook as its cells, line for line, so that line numbers stay those of the file.

use super::Entry;

/// A larger one is searched as the JSON that it is.
const LARGEST: u64 = 64 << 20;

pub(super) fn is_notebook(entry: &Entry) -> bool {
    entry.path.extension().is_some_and(|suffix| suffix == "ipynb") && entry.size <= LARGEST
}

/// Each line of a cell's source in the place of its JSON string, that of a cell of prose behind
/// `# `, and nothing on any other line. `None` unless the file is laid out a string to a line, as
/// Jupyter saves it.
pub(super) fn cells(json: &str) -> Option<String> {
    let notebook: serde_json::Value = serde_json::from_str(json).ok()?;
    let mut cells = notebook["cells"]
        .as_array()?
        .iter()
        .filter(|cell| cell["source"].as_array().is_none_or(|cells| !cells.is_empty()));
    let (mut text, mut current) = (String::new(), None);
    for line in json.lines().map(str::trim) {
        match current {
            None if line == r#""source": ["# => {
                current = Some(cells.next()?["cell_type"] == "code")
            }
            Some(_) if line.starts_with(']') => current = None,
            Some(is_code) => {
                let source: String = serde_json::from_str(line.trim_end_matches(',')).ok()?;
                let source = source.trim_end_matches(['\n', '\r']);
                (!source.contains('\n')).then_some(())?;
                text.extend([if is_code || source.is_empty() { "" } else { "# " }, source]);
            }
            None => {}
        }
        text.push('\n');
    }
    cells.next().is_none().then_some(text)
}
