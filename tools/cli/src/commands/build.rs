//! `ledgerc build`.

use std::path::PathBuf;

use ledger_compiler::{DiskFiles, Files};
use ledger_sim::wording::{counted, grouped};

use crate::{
    compiling,
    options::{ModOptions, WarningOptions},
    output::{plain, say},
    paths,
    status::{Fault, Status},
    watch,
};

/// Compile a catalog to an .lbc bundle
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  ledgerc build rules.ledger
  ledgerc build rules.ledger -o assets/rules.lbc
  ledgerc build rules.ledger --with mods/winter/winter.ledger
  ledgerc build rules.ledger --moddable
  ledgerc build rules.lbc --with mods/winter/winter.ledger -o modded.lbc")]
pub struct Arguments {
    /// The .ledger file; what it includes is built in. With mods, it may be a moddable .lbc
    file: PathBuf,
    /// Where to write the bundle [default: beside FILE, as .lbc]
    #[arg(short, long, value_name = "FILE.lbc")]
    output: Option<PathBuf>,
    /// Build again whenever the file or one that it includes changes, or the bundle is deleted
    #[arg(long)]
    watch: bool,
    /// Keep the source files and tables in the bundle, so that mods can be built on it alone
    #[arg(long)]
    moddable: bool,
    #[command(flatten)]
    warnings: WarningOptions,
    #[command(flatten)]
    mods: ModOptions,
}

impl Arguments {
    fn output(&self) -> PathBuf {
        self.output.as_deref().map_or_else(|| paths::resolve(&self.file).with_extension("lbc"), paths::resolve)
    }
}

pub fn run(arguments: &Arguments) -> Result<Status, Fault> {
    if arguments.watch {
        watch::repeat(Vec::new, Some(&arguments.output()), |files| build(arguments, files))
    } else {
        build(arguments, &DiskFiles)
    }
}

fn build(arguments: &Arguments, files: &dyn Files) -> Result<Status, Fault> {
    let source = paths::resolve(&arguments.file);
    compiling::refuse_play(&source)?;
    if paths::has_extension(&source, "lbc") && arguments.mods.is_empty() {
        return Err(Fault::usage(format!("{} is not a catalog's source; name a .ledger file", source.display())));
    }
    if paths::has_extension(&source, "lbc") && arguments.output.is_none() {
        return Err(Fault::usage(format!("this would write over {}; name another file with -o", source.display())));
    }
    let (output, compiler) = (arguments.output(), arguments.mods.compiler(files).moddable(arguments.moddable));
    let compiled = compiler.catalog(&source)?;
    paths::guard_sources(&output, &compiled.files)?;
    let (warnings, build) = (compiled.diagnostics.len(), compiling::built(&source, compiled)?);
    if arguments.warnings.refuse(warnings) {
        return Err(Fault::content(format!(
            "{} has {}, so nothing was written",
            source.display(),
            counted(warnings, "warning")
        )));
    }
    paths::write_whole(&output, build.bytes())?;
    say!("wrote {}, {} bytes", plain(output.display()), grouped(build.bytes().len() as u64));
    Ok(Status::Passed)
}
