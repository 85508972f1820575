//! What one confined build takes in: a folder of C, or a cargo workspace with the crates it needs.
//!
//! Cargo runs here with the user's rights, to fetch. It runs none of a crate's code for that, and it
//! starts at the top of the file system, so that no `.cargo/config.toml` or `rust-toolchain.toml` of
//! the crate's can name a program for it to run.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{Result, bail, ensure};
use arena_os::RealPath;
use cargo_metadata::{Metadata, MetadataCommand};

use super::rust::{CONFIG, Start, cargo, is_crate, refresh_sdk, run};
use crate::sdk;

const UNCONFINED: &str = "if you trust it, build it with --no-sandbox";

pub struct Project {
    /// The folder of C, or the workspace's.
    pub root: PathBuf,
    /// The files and folders of the user's that its build may read.
    pub readable: Vec<PathBuf>,
    /// `None` for C.
    metadata: Option<Metadata>,
}

fn fetching_cargo(subcommand: &str, folder: &Path) -> Command {
    cargo(subcommand, folder, None, Start::Outside)
}

fn metadata(folder: &Path, extent: &str) -> Result<Metadata> {
    let output = run(fetching_cargo("metadata", folder).args([extent, "--format-version=1"]))?;
    ensure!(
        output.status.success(),
        "it does not compile, as cargo cannot read it or fetch what it depends on; mend the errors above"
    );
    Ok(MetadataCommand::parse(String::from_utf8_lossy(
        &output.stdout,
    ))?)
}

impl Project {
    /// The project that a bot's folder is in.
    pub fn of(folder: &Path) -> Result<Self> {
        let folder = folder.real_path()?;
        if !is_crate(&folder) {
            return Ok(Self {
                readable: vec![folder.clone()],
                root: folder,
                metadata: None,
            });
        }
        // Cargo writes that file.
        ensure!(
            !(folder.ancestors()).any(|at| at.join("Cargo.lock").is_symlink()),
            "its Cargo.lock is a link; put the file itself there"
        );
        refresh_sdk(&folder)?;
        let metadata = metadata(&folder, "--no-deps")?;
        Ok(Self {
            root: metadata.workspace_root.real_path()?,
            readable: Vec::new(),
            metadata: Some(metadata),
        })
    }

    pub fn is_rust(&self) -> bool {
        self.metadata.is_some()
    }

    /// Whether this folder is built with it.
    pub fn has(&self, folder: &Path) -> bool {
        let Ok(folder) = folder.real_path() else {
            return false;
        };
        let members = self.metadata.iter().flat_map(Metadata::workspace_packages);
        let mut homes = members.flat_map(|it| it.manifest_path.with_file_name("").real_path());
        folder == self.root && !self.is_rust() || homes.any(|home| home == folder)
    }

    /// Whether the running program was built from it, so that its code already has the user's rights.
    pub fn is_the_programs_own(&self) -> bool {
        let program = env::current_exe().and_then(|it| it.real_path());
        let package = env::var_os("CARGO_MANIFEST_DIR");
        self.is_rust()
            && (program.is_ok_and(|program| program.starts_with(self.root.join("target")))
                || package.is_some_and(|package| self.has(package.as_ref())))
    }

    /// Once it is fetched, whether it builds the SDK as the starter bot does.
    pub fn builds_like_the_starter(&self) -> bool {
        let packages = || self.metadata.iter().flat_map(|it| &it.packages);
        let sdk = self.root.join(sdk::FOLDER).join("bot-api");
        packages().any(|package| package.manifest_path.starts_with(&sdk))
            && packages().all(|package| package.name != "abi_stable")
    }

    /// Copies the crates that it has from the registry into `vendor`, and works out what else its
    /// build may read.
    pub fn fetch(&mut self, vendor: &Path) -> Result<()> {
        self.metadata = Some(metadata(&self.root, "--all-features")?);
        let packages = self.metadata.iter().flat_map(|it| &it.packages);
        let mut files = vec![self.root.join("Cargo.lock"), self.root.join(CONFIG)];
        for package in packages {
            let name = &package.name;
            match &package.source {
                Some(source) if source.is_crates_io() => continue,
                Some(_) => bail!("it takes {name} from elsewhere than crates.io; {UNCONFINED}"),
                None => {}
            }
            let folder = package.manifest_path.with_file_name("").real_path()?;
            ensure!(
                folder.starts_with(&self.root) || !self.is_anothers(&folder),
                "it takes {name} from {}, which is another bot's; {UNCONFINED}",
                folder.display()
            );
            // Cargo looks upwards for a crate's workspace.
            files.extend(folder.ancestors().map(|above| above.join("Cargo.toml")));
            self.readable.push(folder);
        }
        // To grant a link would grant its target.
        files.retain(|file| {
            file.real_path()
                .is_ok_and(|end| end == *file && end.is_file())
        });
        self.readable.extend(files);

        let mut command = fetching_cargo("vendor", &self.root);
        command.args(["--quiet", "--no-delete", "--versioned-dirs"]);
        let output = run(command.arg("--respect-source-config").arg(vendor))?;
        ensure!(output.status.success(), "cannot fetch what it depends on");
        Ok(())
    }

    /// Whether a crate outside the workspace holds it, or is or lies in a bot's crate.
    fn is_anothers(&self, folder: &Path) -> bool {
        let is_bot = |folder: &Path| {
            fs::read_to_string(folder.join("Cargo.toml")).is_ok_and(|text| text.contains("dylib"))
        };
        let mut own = folder
            .ancestors()
            .take_while(|it| !self.root.starts_with(it));
        self.root.starts_with(folder) || own.any(is_bot)
    }
}
