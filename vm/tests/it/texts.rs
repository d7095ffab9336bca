//! Texts as pieces, and translations.

use ledger_vm::{Dose, Error, Note, Number, Order, Piece, Translation, World};

use crate::skirmish::compile;

const RULES: &str = r#"
link pet
fact Cover
stat Might
stat Damage max 20 = 2 * holder.Might
pool Health max 10 * Might
status Rage
  add Might 2
ability Hit
  title "Hit {it}"
  target one unit
  text "{holder.Damage}, {max(holder.Health)}, {holder.Health} and {fact(Cover, holder, target)}{{"
ability Fetch
  text "{(if holder.Might > 3 then holder else holder.pet).Might}"
ability Endless
  let n = 0
  repeat until n < 0
    set n = n + 1
  text "{n}"
archetype Beast
  title "Beast"
  note icon "beast.png"
  note size 1
  base Might 3
  full Health
archetype Wolf from Beast
  note size 2
"#;

fn numbers(pieces: &[Piece]) -> Vec<[i64; 2]> {
    let number = |piece: &Piece| {
        if let Piece::Number { value, unmodified, .. } = piece {
            Some([value.whole(), unmodified.whole()])
        } else {
            None
        }
    };
    pieces.iter().filter_map(number).collect()
}

#[test]
fn a_number_tells_what_it_would_be_with_no_modifier() {
    let bundle = compile(RULES);
    let mut world = World::new(&bundle, 0);
    let [wolf, cub] = [(); 2].map(|()| world.make(bundle.archetype("Wolf").unwrap()).finish().unwrap());
    world.set_link(wolf, bundle.link("pet").unwrap(), Some(cub)).unwrap();
    world.set_base(cub, bundle.stat("Might").unwrap(), Number::ONE).unwrap();
    [wolf, cub].into_iter().for_each(|unit| world.apply(unit, Dose::of(bundle.status("Rage").unwrap())).unwrap());
    let (before, facts) = (world.state_hash(), [(bundle.fact("Cover").unwrap(), Number::from(4))]);
    let text = |name| world.ability_text(Order::new(wolf, bundle.ability(name).unwrap()).at(cub).with_facts(&facts));

    let hit = text("Hit").unwrap().unwrap();
    assert_eq!(
        (hit.to_string(), numbers(hit.pieces())),
        ("10, 50, 30 and 4{".into(), vec![[10, 6], [50, 30], [30, 30], [4, 4]])
    );
    // Without the wolf's modifier it reads the cub, whose own goes too.
    assert_eq!(numbers(text("Fetch").unwrap().unwrap().pieces()), [[5, 1]]);
    assert_eq!((text("Endless"), world.state_hash()), (Err(Error::Overrun), before));
}

#[test]
fn an_heir_has_the_title_and_the_notes_that_it_doesnt_give_itself() {
    let bundle = compile(RULES);
    let (wolf, translation) =
        (bundle.archetype("Wolf").unwrap(), b"msgctxt \"title of archetype Beast\"\nmsgid \"Beast\"\nmsgstr \"Tier\"");
    assert_eq!(bundle.notes(wolf), Ok(vec![("icon", Note::Text("beast.png")), ("size", Note::Number(2.into()))]));
    assert_eq!((bundle.title(wolf), bundle.note(wolf, "sound")), (Ok(Some("Beast")), Ok(None)));
    assert_eq!(Translation::load(translation).unwrap().title(&bundle, wolf), Ok(Some("Tier")));
}

#[test]
fn a_translation_reads_as_editors_save_it() {
    let bundle = compile(RULES);
    let title = |po: &str| {
        Translation::load(po.as_bytes())
            .unwrap()
            .title(&bundle, bundle.ability("Hit").unwrap())
            .unwrap()
            .unwrap()
            .to_owned()
    };
    let entry = "msgctxt \"title of ability Hit\"\nmsgid \"Hit {it}\"\n";
    for (po, expected) in [
        (format!("\u{feff}# Mine.\r\n{entry}msgstr \"\"\r\n  \"Ein \\\"\"\r\n\"Hieb\\n\"\r\n"), "Ein \"Hieb\n"),
        (format!("#, fuzzy, no-wrap\n#| msgid \"Old\"\n{entry}msgstr \"Hieb\""), "Hit {it}"),
        (format!("#, fuzzy\n#~ msgid \"Old\"\n#~ msgstr \"Alt\"\n\n{entry}msgstr \"Hieb\""), "Hieb"),
        (format!("msgid \"a\"\nmsgid_plural \"b\"\nmsgstr[0] \"c\"\nmsgstr[1] \"d\"\n{entry}msgstr \"\""), "Hit {it}"),
        ("msgid \"Hit {it}\"\nmsgstr \"Hieb { it }\"".to_owned(), "Hieb { it }"),
    ] {
        assert_eq!(title(&po), expected, "{po}");
    }
}

#[test]
fn a_mistake_in_a_translation_has_its_line() {
    for (po, expected) in [
        (&b"\nmsgid \"{a} {b}\"\nmsgstr \"{b}\""[..], "line 3: this lacks the original's `{a}`"),
        (b"msgid \"{a}\"\nmsgstr \"\"\n\"{a} {c}\"", "line 2: this has `{c}`, which"),
        (b"msgid \"{a}\"\nmsgstr \"{a} {\"", "line 2: a brace has no partner"),
        (b"msgid \"a\"\nmsgstr \"b\"\nmsgid \"a\"\nmsgstr \"c\"", "line 4: an earlier entry"),
        (b"msgid \"a\"\nmsgstr \"\xe9\"", "line 2: this isn't UTF-8"),
        (b"msgid \"a\"\nmsgstr \"b\" c", "line 2: a string stands between"),
        (b"msgid \"a\"\nmsgid \"b\"", "line 2: expected `msgstr"),
        (b"msgid \"a\"", "line 1: the file ends"),
        (b"\"a\"", "line 1: expected `msgid"),
    ] {
        let error = Translation::load(po).unwrap_err().to_string();
        assert!(error.starts_with(expected), "{error}");
    }
}
