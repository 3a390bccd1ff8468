//! `cargo xtask dist`: makes the archive that installs prt where there is no Rust.

use anyhow::{Result, ensure};
use clap::Args;
use prt_tests::{Sandbox, release_prt, repository};
use std::{
    env::consts::{ARCH, OS},
    fs,
    path::{self, PathBuf},
};

#[derive(Args)]
pub struct Dist {
    /// The folder to write the archive into [default: target/dist]
    #[arg(short, long, value_name = "DIR")]
    output: Option<PathBuf>,
}

impl Dist {
    pub fn run(self) -> Result<()> {
        let (stage, name) = (Sandbox::default(), format!("prt-{}-{ARCH}-{OS}", env!("CARGO_PKG_VERSION")));
        let mut files = Vec::from(["README.md", "CHANGELOG.md", "LICENSE-APACHE", "LICENSE-MIT"].map(String::from));
        files.extend(
            fs::read_dir(repository().join("docs"))?
                .flatten()
                .map(|page| format!("docs/{}", page.file_name().display())),
        );
        for file in files {
            stage.write(&format!("{name}/share/doc/prt/{file}"), fs::read(repository().join(&file))?);
        }
        let prt = stage.path(&name).join("bin/prt");
        fs::create_dir(stage.path(&name).join("bin"))?;
        ensure!(stage.command("strip").arg("-o").arg(&prt).arg(release_prt()).status()?.success(), "strip failed");
        ensure!(stage.command(&prt).args(["--write-support", &name]).status()?.success(), "the support files failed");

        let folder = path::absolute(self.output.unwrap_or_else(|| repository().join("target/dist")))?;
        let archive = folder.join(format!("{name}.tar.gz"));
        fs::create_dir_all(folder)?;
        let mut tar = stage.command("tar");
        tar.args(["--owner=0", "--group=0", "--sort=name", "-czf"]).arg(&archive).arg(&name);
        ensure!(tar.status()?.success(), "tar failed");
        println!("{}", archive.display());
        Ok(())
    }
}
