//! `arena completions`.

use std::process::ExitCode;

use anyhow::Result;
use clap::CommandFactory;
use clap_complete::Shell;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  source <(arena completions bash)
  arena completions zsh > ~/.zfunc/_arena
  arena completions fish > ~/.config/fish/completions/arena.fish")]
pub struct Args {
    /// The shell to print a script for
    shell: Shell,
}

pub fn run(args: Args) -> Result<ExitCode> {
    // Writing straight to standard output would panic if the reader has gone.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut super::Cli::command(), "arena", &mut script);
    print!("{}", String::from_utf8(script)?);
    Ok(ExitCode::SUCCESS)
}
