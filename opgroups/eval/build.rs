//! Lists every file under `opgroups/*/lib`, sorted by the name that `require` asks for, so that the crate embeds them.

use std::{
    collections::BTreeMap,
    env,
    error::Error,
    fs, io,
    path::{Path, PathBuf},
};

fn main() -> Result<(), Box<dyn Error>> {
    let mut modules = BTreeMap::new();
    for group in fs::read_dir(Path::new(&env::var("CARGO_MANIFEST_DIR")?).join(".."))? {
        let library = group?.path().join("lib");
        if library.is_dir() {
            println!("cargo::rerun-if-changed={}", library.display());
            collect(&library, "", &mut modules)?;
        }
    }
    // A new group changes the lock file.
    println!("cargo::rerun-if-changed=../../Cargo.lock");
    println!("cargo::rustc-env=PRT_CPU={}", env::var("CARGO_CFG_TARGET_ARCH")?);
    let rows: Vec<_> = modules.iter().map(|(name, path)| format!("({name:?}, include_bytes!({path:?}))")).collect();
    Ok(fs::write(Path::new(&env::var("OUT_DIR")?).join("modules.rs"), format!("&[{}]", rows.join(",\n")))?)
}

fn collect(folder: &Path, prefix: &str, modules: &mut BTreeMap<String, PathBuf>) -> io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let name = format!("{prefix}{}", entry.file_name().display());
        if entry.path().is_dir() {
            collect(&entry.path(), &format!("{name}/"), modules)?;
        } else if modules.insert(name.clone(), entry.path()).is_some() {
            return Err(io::Error::other(format!("two op groups have a module called {name}")));
        }
    }
    Ok(())
}
