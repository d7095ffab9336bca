//! Gets the text of a table, from its file or from a sheet of its workbook.

use std::{path::Path, sync::Arc};

use crate::{
    Source,
    diagnostic::{Code, wording::quoted},
    files, includes,
    moddable::Unpacked,
    session::Session,
    syntax::ast::Name,
};

/// The text, and its separator if the kind of file tells that. If there is none, it has reported why.
pub(super) fn open(
    session: &mut Session<'_>,
    files: &Unpacked<'_>,
    file: Name<'_>,
    sheet: Option<Name<'_>>,
) -> Option<(Arc<Source>, Option<u8>)> {
    let path = includes::locate(session, files, session.span(file.pos).path(), file);
    let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    let (suffix, bytes, separator) = match (&*extension, sheet) {
        // A moddable bundle keeps the sheet's text, so that a game needs no reader of workbooks.
        ("xlsx" | "xlsm" | "ods", _) => {
            let suffix = format!("#{}", sheet.map_or("", |sheet| sheet.text).replace(['/', '\\'], "_"));
            let kept = files.kept(Path::new(&format!("{}{suffix}", path.display())));
            let read = || convert(session, files, &path, file, sheet);
            (suffix, kept.or_else(read)?, Some(b','))
        }
        ("xls" | "xlsb" | "numbers", _) => {
            let message = format!("{} is a kind of workbook that Ledger doesn't read", quoted(file.text));
            session.sink.report(Code::Table, file.pos, message).hint("save it as `.xlsx`, `.ods` or CSV");
            return None;
        }
        (_, Some(sheet)) => {
            let message = format!("{} is no workbook, so it has no sheets", quoted(file.text));
            session
                .sink
                .report(Code::Table, sheet.pos, message)
                .hint("remove the `sheet`, or name an `.xlsx` or `.ods` file");
            return None;
        }
        _ => (String::new(), includes::read_named(session, files, &path, file)?, (extension == "tsv").then_some(b'\t')),
    };
    if let Some(from) = session.relatives.get(&file.pos.file) {
        session.kept.add(&files::tidy(&files::beside(from, &format!("{}{suffix}", file.text))), &bytes, false);
    }
    Some((session.decode(&path, &bytes, 0)?, separator))
}

#[cfg(feature = "workbooks")]
fn convert(
    session: &mut Session<'_>,
    files: &Unpacked<'_>,
    path: &Path,
    file: Name<'_>,
    sheet: Option<Name<'_>>,
) -> Option<Vec<u8>> {
    use crate::{
        diagnostic::wording::closest,
        limits::FILE_BYTES,
        tables::workbook::{SheetFault, sheet_as_csv},
    };

    let (bytes, shown) = (includes::read_named(session, files, path, file)?, quoted(file.text));
    let is_ods = path.extension().is_some_and(|own| own.eq_ignore_ascii_case("ods"));
    let csv = if bytes.len() > FILE_BYTES {
        Err(SheetFault::TooLarge)
    } else {
        sheet_as_csv(&bytes, is_ods, sheet.map(|own| own.text))
    };
    match (csv, sheet) {
        (Ok(csv), _) => return Some(csv.into_bytes()),
        (Err(SheetFault::Missing(names)), Some(sheet)) => session
            .sink
            .report(Code::Table, sheet.pos, format!("{shown} has no sheet called {}", quoted(sheet.text)))
            .hint(format!("it has {}", names.iter().take(20).map(|own| quoted(own)).collect::<Vec<_>>().join(", ")))
            .suggest(closest(sheet.text, names.iter().map(String::as_str))),
        (Err(SheetFault::Missing(_)), None) => session
            .sink
            .report(Code::Table, file.pos, format!("{shown} shows no sheet"))
            .hint("name one, with `sheet \"…\"`"),
        (Err(SheetFault::TooLarge), _) => session
            .sink
            .report(Code::Limit, file.pos, format!("{shown} or its sheet is larger than {} MiB", FILE_BYTES >> 20))
            .hint("put the table in a workbook of its own"),
        (Err(SheetFault::Damaged(cause)), _) => session
            .sink
            .report(Code::Table, file.pos, format!("{shown} is damaged, has a password, or isn't what its name says"))
            .hint(format!("open it in a spreadsheet and save it again, with no password; the reader said: {cause}")),
    };
    None
}

#[cfg(not(feature = "workbooks"))]
fn convert(
    session: &mut Session<'_>,
    _: &Unpacked<'_>,
    _: &Path,
    file: Name<'_>,
    _: Option<Name<'_>>,
) -> Option<Vec<u8>> {
    let message = format!("{} is a workbook, which this program was built not to read", quoted(file.text));
    session.sink.report(Code::Table, file.pos, message).hint("save its sheet as CSV, with the encoding UTF-8");
    None
}
