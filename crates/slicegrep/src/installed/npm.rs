//! `node_modules`, as npm, Yarn and pnpm lay it out.

use std::path::{Path, PathBuf};

use foldhash::HashSet;
use serde_json::Value as Json;

use super::{
    Ecosystem, Import, Importer, Listed, Site, found, name_of, not_followed, not_installed, read,
};
use crate::files::{Package, Parts};
use crate::languages::is_node_module;

const FOLDER: &str = "node_modules";
const LISTS: [&str; 4] =
    ["dependencies", "devDependencies", "peerDependencies", "optionalDependencies"];

pub(super) struct NodeModules;

impl Ecosystem for NodeModules {
    fn find(&self, site: &Site, importer: &Importer, import: &str) -> Import {
        let Some((name, inner)) = split(import).filter(|(name, _)| !is_node_module(name)) else {
            return Import::Other;
        };
        let own = package(site, importer.folder, name, inner);
        if matches!(&own, Import::Found { package, .. } if has_types(&package.folder)) {
            return own;
        }
        let of_types = format!("@types/{}", name.trim_start_matches('@').replace('/', "__"));
        match package(site, importer.folder, &of_types, inner) {
            types @ Import::Found { .. } => types,
            // A bundler's alias looks like a package.
            _ if matches!(own, Import::Missing(_)) && !is_declared(site, importer.folder, name) => {
                Import::Other
            }
            _ => own,
        }
    }

    fn list(&self, site: &Site, folder: &Path, listed: &mut Listed) {
        let mut seen: HashSet<PathBuf> =
            listed.packages.iter().map(|package| package.folder.clone()).collect();
        let mut waiting = vec![folder.to_owned()];
        while let Some(from) = waiting.pop() {
            let json = manifest(&from).unwrap_or_default();
            for list in LISTS {
                let is_needed =
                    from == folder && (list == "dependencies" || list == "devDependencies");
                let names =
                    json[list].as_object().filter(|_| from == folder || list != "devDependencies");
                for name in names
                    .into_iter()
                    .flat_map(|names| names.keys())
                    .filter(|name| split(name) == Some((name, "")))
                {
                    match package(site, &from, name, "") {
                        // A member of the workspace is a part of the project.
                        Import::Found { package, .. } if !is_installed(&package.folder) => {}
                        Import::Found { package, .. } if seen.insert(package.folder.clone()) => {
                            waiting.push(package.folder.clone());
                            listed.packages.push(package);
                        }
                        missing @ Import::Missing(_) if is_needed => listed.add(missing),
                        _ => {}
                    }
                }
            }
        }
    }

    fn has_any(&self, site: &Site, folder: &Path) -> bool {
        site.around(folder).any(|folder| folder.join(FOLDER).is_dir())
    }

    fn file_at(&self, site: &Site, origin: &Path, path: &str) -> Import {
        let Some((above, (name, inner))) =
            path.rsplit_once("node_modules/").and_then(|(above, rest)| Some((above, split(rest)?)))
        else {
            return Import::Other;
        };
        // The trace may be of a version that another package has for itself.
        let nested = path.find("node_modules/").map(|at| site.top.join(&above[at..]));
        let local = [Some(PathBuf::from(above.trim_start_matches("file://"))), nested]
            .into_iter()
            .flatten();
        let from = local
            .filter_map(|folder| dunce::canonicalize(folder).ok())
            .find(|folder| folder.starts_with(&site.top));
        package(site, from.as_deref().unwrap_or(origin), name, inner)
    }
}

/// The package's name, and what follows it.
fn split(import: &str) -> Option<(&str, &str)> {
    let slash = import.match_indices('/').nth(usize::from(import.starts_with('@')));
    let (name, inner) = slash.map_or((import, ""), |(at, _)| (&import[..at], &import[at + 1..]));
    let is_plain = |part: &str| {
        part.starts_with(|c: char| c.is_ascii_alphanumeric()) && !part.contains([':', '\\'])
    };
    name.strip_prefix('@').unwrap_or(name).split('/').all(is_plain).then_some((name, inner))
}

fn package(site: &Site, from: &Path, name: &str, inner: &str) -> Import {
    let mut places = from.ancestors().map(|folder| folder.join(FOLDER).join(name));
    let Some(folder) =
        places.find_map(|place| dunce::canonicalize(place).ok().filter(|real| real.is_dir()))
    else {
        return not_installed(name);
    };
    let json = manifest(&folder);
    if !(folder.starts_with(&site.top) || (is_installed(&folder) && json.is_some())) {
        return not_followed(name);
    }
    let json = json.unwrap_or_default();
    let label = format!(
        "{} {}",
        json["name"].as_str().unwrap_or(name),
        json["version"].as_str().unwrap_or("")
    );
    found(
        Package {
            label: label.trim_end().into(),
            folder,
            home: format!("{FOLDER}/{name}"),
            parts: Parts::All,
        },
        inner,
    )
}

/// Whether it stands in a `node_modules`, perhaps below a scope.
fn is_installed(folder: &Path) -> bool {
    let above = folder.parent().and_then(|parent| {
        if name_of(parent).starts_with('@') { parent.parent() } else { Some(parent) }
    });
    above.is_some_and(|above| name_of(above) == FOLDER)
}

fn manifest(folder: &Path) -> Option<Json> {
    serde_json::from_str(&read(&folder.join("package.json"))?).ok()
}

fn is_declared(site: &Site, from: &Path, name: &str) -> bool {
    site.around(from)
        .filter_map(manifest)
        .any(|json| LISTS.iter().any(|list| json[list][name].is_string()))
}

fn has_types(folder: &Path) -> bool {
    let json = manifest(folder).unwrap_or_default();
    let main = json["main"].as_str().unwrap_or("index").trim_end_matches(".js");
    json["types"].is_string()
        || json["typings"].is_string()
        || json["exports"].to_string().contains("\"types\"")
        || [main, "index"].iter().any(|stem| folder.join(format!("{stem}.d.ts")).is_file())
}
