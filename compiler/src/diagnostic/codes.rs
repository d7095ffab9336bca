//! The stable codes. A code is never renumbered or reused; `docs/errors.md` lists the same ones.

macro_rules! codes {
    ($($code:ident $name:ident $meaning:literal;)*) => {
        /// A kind of diagnostic.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(crate) enum Code { $(#[doc = $meaning] $name,)* }

        /// Every code, with a line that says what it means.
        pub const CODES: &[(&str, &str)] = &[$((stringify!($code), $meaning)),*];
    };
}

codes! {
    E0101 Encoding "The file is not UTF-8 or UTF-16 text.";
    E0102 Unreadable "A file named by `include`, `catalog`, `table` or `map` can't be read.";
    E0103 BadBundle "A `.lbc` that a play or a mod builds on is damaged or too new.";
    E0104 Character "A character has no meaning in the language.";
    E0105 UnclosedText "A string has no closing quote.";
    E0106 UnclosedBracket "A `(` is never closed.";
    E0107 BadNumber "A number is malformed, or has a decimal comma.";
    E0108 Precision "A literal needs a fifth decimal place.";
    E0109 TooLarge "A literal is past 10^9.";
    E0110 TabsAndSpaces "One block is indented with both tabs and spaces.";
    E0111 Indentation "A line is indented to no block, or under a line that takes none.";
    E0201 UnknownLine "A line starts with a word that starts no line.";
    E0202 Syntax "A line doesn't have the form that its first word calls for.";
    E0203 Misplaced "A line stands where it can't be used.";
    E0204 MissingBlock "A line that needs a block has none.";
    E0205 Repeated "A line or a clause that may appear once appears again.";
    E0206 UnknownWord "A metric, target, event, mode or refusal is not one of the language's.";
    E0207 MissingCatalog "A play file doesn't start with `catalog`.";
    E0208 Map "A map has no cell, too many, or a character that isn't one cell wide.";
    E0209 Table "A table's file has no header or no rows, has a quote that is never closed, or is a workbook that can't be read.";
    E0210 Cell "A table's cell can't be read as its line needs.";
    E0301 UnknownName "A name is not declared, or not visible here.";
    E0302 Duplicate "A name is declared twice.";
    E0303 WrongKind "A name stands for the wrong kind of thing.";
    E0304 Reserved "One of the language's few reserved words is used as a name.";
    E0305 Unavailable "`target`, `other`, `amount` or the like is used where it has no value.";
    E0306 Cycle "Something depends on itself.";
    E0401 Type "A value has the wrong type.";
    E0402 Arguments "A call has the wrong number or form of arguments.";
    E0403 NotConstant "A value must be constant and isn't.";
    E0404 ZeroDivisor "A divisor is a constant 0.";
    E0405 Range "A constant is outside what its line allows.";
    E0406 NotSettable "`set` is aimed at something that can't be set.";
    E0501 Draw "Something draws where no draw may be.";
    E0502 NotOwn "A stat, a modifier, a `while` or a pool's max reads more than its holder's own numbers.";
    E0503 LateHead "A head line of an ability follows a draw or a change.";
    E0504 Bands "A table's last band has a bound, another has none, or bounds and weights are mixed.";
    E0505 BoundOrder "A constant bound is not above the one before it.";
    E0506 TooManyStacks "A constant `stacks =` is above the status's most.";
    E0507 Clock "A duration is in turns where time is needed, or the reverse.";
    E0508 NoLifePool "`deal` or `revive` is used in a catalog with no `damage` line.";
    E0509 AuraOnly "A status that an aura gives is also applied, or has `copies per apply`.";
    E0510 AuraReads "An aura reads a fact, `now`, a `left` or a `cooldown`.";
    E0511 NoCooldown "`set cooldown(…)` names an ability that has no `cooldown` line.";
    E0601 Nesting "Blocks, expressions or includes are nested past 64.";
    E0602 Operations "A block is past 10,000 operations with its calls expanded.";
    E0603 Limit "A file, a line or a catalog is past another limit on size.";
    W0001 PercentBound "A `%` literal is the whole bound of an `outcome out of` band, or a whole weight.";
    W0002 LargeRatio "A `chance` is a constant above 1 or a stat whose base is in points, or a `boost` is above 10.";
    W0003 StartsEmpty "An archetype's life pool has a max but starts empty.";
    W0004 PartTick "A duration is not a whole number of ticks.";
    W0005 Unused "Nothing uses a const, formula, routine, tag or `let`.";
    W0006 TagCalledFrom "`tags … from` names no tag that is declared elsewhere, so it declares one called `from`.";
    W0007 NoEffect "A line can change nothing: a `lasts` in an aura's status, or reading the cooldown of an ability that has none.";
    W0008 Clash "Two files replace one declaration, and neither includes the other.";
    W0009 TextMisses "A text shows a `let` that a line above it changes while drawing or changing the world.";
    W0010 DoubtfulCell "A table's cell may not mean what it is read as: `1-6`, `1.000` among decimal commas, or a number that a comma has split.";
    W0011 NotArithmetic "A range such as `1-6` is read as a subtraction, or a list such as `80/160/240` as divisions.";
    W0012 CutShort "Cutting to four places takes a quotient or a product to 0, or to just under a whole number.";
    W0013 NoAmount "A constant amount is below 0, or is cut to 0, so its line does nothing.";
    W0014 PlainPercent "A percentage is used as a share of something, but it is a plain number: `10%` is 0.1. Or a damage rule is a bare factor, as in `incoming = 0.5`.";
    W0015 ActsItself "An ability always orders itself again at a target, and doesn't say how deep that may go.";
    W0016 DrawnOnce "A battle draws as it is set up, so every trial has the same roll.";
}

impl Code {
    pub fn text(self) -> &'static str {
        CODES[self as usize].0
    }

    pub fn is_error(self) -> bool {
        self.text().starts_with('E')
    }
}
