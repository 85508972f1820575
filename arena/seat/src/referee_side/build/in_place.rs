//! Builds the folders that a command names, where they are and in the sandbox. Cargo first fetches
//! their crates from outside it.

use std::fs::{self, File};
use std::path::{self, Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;
use std::{env, io};

use anyhow::{Context, Result, anyhow};
use arena_entrants::{
    BuildAll, Lineup, Profile, Project, build_all, cache_folder, gather_built, install,
};
use arena_os::RealPath;

use super::{BuildLimits, ConfinedBuilder, Order, library_in};
use crate::referee_side::launch::{Hosting, Isolation};
use crate::sandbox::{TempFolder, ensure_sandbox_or_consent, sandbox_is_whole};

/// Far above what a bot needs, as a person can stop this build, and sees it go.
const LIMITS: BuildLimits = BuildLimits {
    time: Duration::from_secs(3600),
    memory: 16 << 30,
    disk: 16 << 30,
};
/// How many workspaces keep their compiled files, which take some 100 MB each.
const MAX_KEPT_TARGETS: usize = 16;

impl Hosting {
    /// Finds the bots that arguments name, after building the folders among them if `build` is set.
    pub fn gather(&self, arguments: &[String], build: bool) -> Result<Lineup> {
        let build_all: BuildAll = &|folders| self.build_all(folders, Profile::Speed);
        gather_built(arguments, build.then_some(build_all))
    }

    /// Builds each folder `x/name/` into `x/name.so`, as confined as the bots will be. One that
    /// fails does not stop the others. The compilers write to this process's standard error.
    pub fn build_all(&self, folders: &[&Path], profile: Profile) -> Vec<Result<PathBuf>> {
        if self.isolation != Isolation::ChildProcess {
            return build_all(folders, profile);
        }
        if sandbox_is_whole().is_err() {
            return match ensure_sandbox_or_consent() {
                Ok(()) => build_all(folders, profile),
                Err(error) => folders.iter().map(|_| Err(anyhow!("{error}"))).collect(),
            };
        }
        let mut built: Vec<Option<Result<PathBuf>>> = folders.iter().map(|_| None).collect();
        while let Some(first) = built.iter().position(Option::is_none) {
            let project = Project::of(folders[first]);
            let is_in_it = |&index: &usize| {
                index == first || project.as_ref().is_ok_and(|it| it.has(folders[index]))
            };
            let indices: Vec<usize> = (first..folders.len()).filter(is_in_it).collect();
            let members: Vec<&Path> = indices.iter().map(|&index| folders[index]).collect();
            let libraries = project.and_then(|it| self.build_project(it, &members, profile));
            let libraries = libraries.unwrap_or_else(|error| {
                members.iter().map(|_| Err(anyhow!("{error:#}"))).collect()
            });
            for (index, library) in indices.into_iter().zip(libraries) {
                built[index] = Some(library);
            }
        }
        built.into_iter().flatten().collect()
    }

    fn build_project(
        &self,
        mut project: Project,
        folders: &[&Path],
        profile: Profile,
    ) -> Result<Vec<Result<PathBuf>>> {
        if project.is_the_programs_own() {
            return Ok(build_all(folders, profile));
        }
        let builder = ConfinedBuilder {
            program: self.program.clone(),
            kit: kits_folder()?,
            limits: LIMITS,
        };
        let (mut kit, mut _lock, stop) = (None, None, AtomicBool::new(false));
        let temp = if project.is_rust() {
            let kit = kit.insert(builder.rust_kit()?);
            let vendoring = kit.lock()?;
            project.fetch(&kit.vendor())?;
            drop(vendoring);
            let (folder, lock) = kept_target(&kit.targets(), &project.root)?;
            _lock = Some(lock);
            if project.builds_like_the_starter() && !folder.exists() {
                builder.fill(kit, true, &stop)?;
                kit.seed(&folder)?;
            }
            TempFolder::lasting(folder)?
        } else {
            TempFolder::new()?
        };
        let temp = Arc::new(temp);
        let order = Order {
            folders: (folders.iter().map(|it| it.real_path())).collect::<io::Result<_>>()?,
            profile,
            readable: project.readable,
            listable: vec![project.root],
            limits: LIMITS,
            is_watched: true,
        };
        let report = builder.run(order, &temp, kit.as_ref(), &stop)?;
        report.outcome.map_err(anyhow::Error::msg)?;
        let finish = |(index, folder): (usize, &&Path)| {
            let library = library_in(&temp, index).map_err(|cause| {
                if !report.log.contains("Permission denied") {
                    return anyhow!("{cause}");
                }
                anyhow!("{cause}. A build can read only its own source; --no-sandbox lifts that")
            })?;
            install(&fs::read(library)?, folder)
        };
        Ok(folders.iter().enumerate().map(finish).collect())
    }
}

/// Where compiled dependencies are kept.
fn kits_folder() -> Result<PathBuf> {
    let named = env::var_os("CARGO_TARGET_DIR").filter(|value| !value.is_empty());
    let folder = named.map(PathBuf::from).or_else(cache_folder);
    let folder = folder.context("there is no folder to build in; set HOME")?;
    Ok(path::absolute(folder.join("arena-builds"))?)
}

/// The folder that one workspace alone builds in, which may not exist yet, and the lock on it.
fn kept_target(targets: &Path, workspace: &Path) -> io::Result<(PathBuf, File)> {
    fs::create_dir_all(targets)?;
    let name = blake3::hash(workspace.as_os_str().as_encoded_bytes()).to_hex();
    let folder = targets.join(&name[..16]);
    // Its time tells when the folder was last used.
    let lock = File::create(folder.with_extension("lock"))?;
    lock.lock()?;

    let others = fs::read_dir(targets)?.flatten().map(|entry| entry.path());
    let mut others: Vec<PathBuf> = others.filter(|path| path.is_dir()).collect();
    let last_use = |it: &PathBuf| it.with_extension("lock").metadata()?.modified();
    others.sort_by_cached_key(|folder| last_use(folder).ok());
    for old in others.into_iter().rev().skip(MAX_KEPT_TARGETS) {
        let lock = File::options()
            .append(true)
            .open(old.with_extension("lock"));
        if lock.as_ref().is_ok_and(|lock| lock.try_lock().is_ok()) {
            TempFolder::remove(&old);
        }
    }
    Ok((folder, lock))
}
