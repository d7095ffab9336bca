//! How values are written as bytes, in bundles and saves alike.
//!
//! Whole numbers are LEB128, signed ones zigzagged first. A list or text is its length and then its items. A record is
//! its fields in order, and a choice (an option too) is its number and then its field.
//!
//! Version 2 adds fields to the ends of records, and choices. A value that has none of them is still written in version 1.

/// Why bytes can't be decoded, and the offset at which that was found.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Malformed {
    /// From the start of the payload.
    pub offset: usize,
    /// What is wrong there.
    pub problem: &'static str,
}

/// A cursor over untrusted bytes.
pub struct Reader<'a> {
    bytes: &'a [u8],
    offset: usize,
    /// The memory that decoded lists may still take.
    work_budget: usize,
    /// Whether the bytes are in version 2.
    pub has_additions: bool,
}

/// Gathers the bytes of a value.
pub struct Writer {
    /// What has been written.
    pub bytes: Vec<u8>,
    /// Whether it writes version 2.
    pub has_additions: bool,
    /// Whether it has met anything that version 1 can't hold.
    pub needs_additions: bool,
}

impl Writer {
    /// Writes `value` after `start` bytes of zeros, in the first version that can hold it.
    pub fn write_all(value: &impl Wire, start: usize) -> Self {
        let write = |has_additions| {
            let mut out = Self { bytes: vec![0; start], has_additions, needs_additions: false };
            value.write(&mut out);
            out
        };
        Some(write(false)).filter(|out| !out.needs_additions).unwrap_or_else(|| write(true))
    }

    /// Writes a field that version 2 has added.
    pub fn add<T: Wire + Default + PartialEq>(&mut self, field: &T) {
        if self.has_additions {
            field.write(self);
        } else {
            self.needs_additions |= *field != T::default();
        }
    }
}

/// A list's items are larger in memory than in the file, but no real file comes near this factor.
const GROWTH: usize = 32;

impl<'a> Reader<'a> {
    /// Decodes a `T` that is all of `bytes`.
    pub fn read_all<T: Wire>(bytes: &'a [u8], has_additions: bool) -> Result<T, Malformed> {
        let work_budget = bytes.len().saturating_mul(GROWTH).max(1 << 20);
        let mut reader = Self { bytes, offset: 0, work_budget, has_additions };
        let value = T::read(&mut reader)?;
        if reader.offset == bytes.len() { Ok(value) } else { Err(reader.error("bytes are left over")) }
    }

    /// Decodes a field that version 2 has added.
    pub fn added<T: Wire + Default>(&mut self) -> Result<T, Malformed> {
        if self.has_additions { T::read(self) } else { Ok(T::default()) }
    }

    /// An error at the cursor.
    pub fn error(&self, problem: &'static str) -> Malformed {
        Malformed { offset: self.offset, problem }
    }

    /// The next `count` bytes.
    pub fn take(&mut self, count: usize) -> Result<&'a [u8], Malformed> {
        let taken = self.bytes[self.offset..].get(..count).ok_or_else(|| self.error("the data ends early"))?;
        self.offset += count;
        Ok(taken)
    }

    /// A length that the rest of the data could hold, of items that take `size` bytes of memory each.
    fn length(&mut self, size: usize) -> Result<usize, Malformed> {
        let length = u32::read(self)? as usize;
        match self.work_budget.checked_sub(length.saturating_mul(size)) {
            Some(left) if length <= self.bytes.len() - self.offset => {
                self.work_budget = left;
                Ok(length)
            }
            _ => Err(self.error("a length is more than the file could hold")),
        }
    }
}

/// A value with a fixed encoding.
pub trait Wire: Sized {
    /// Appends its bytes.
    fn write(&self, out: &mut Writer);
    /// Decodes one.
    fn read(reader: &mut Reader<'_>) -> Result<Self, Malformed>;
}

impl Wire for u64 {
    fn write(&self, out: &mut Writer) {
        let mut rest = *self;
        while rest >= 0x80 {
            out.bytes.push(rest as u8 | 0x80);
            rest >>= 7;
        }
        out.bytes.push(rest as u8);
    }

    #[inline]
    fn read(reader: &mut Reader<'_>) -> Result<Self, Malformed> {
        let mut value = 0;
        for shift in (0..64).step_by(7) {
            let byte = reader.take(1)?[0];
            if shift == 63 && byte > 1 {
                break;
            }
            value |= u64::from(byte & 0x7f) << shift;
            if byte < 0x80 {
                return Ok(value);
            }
        }
        Err(reader.error("a number is too long"))
    }
}

impl Wire for i64 {
    fn write(&self, out: &mut Writer) {
        (((self << 1) ^ (self >> 63)) as u64).write(out);
    }

    fn read(reader: &mut Reader<'_>) -> Result<Self, Malformed> {
        u64::read(reader).map(|zigzag| (zigzag >> 1) as i64 ^ -((zigzag & 1) as i64))
    }
}

macro_rules! narrow_numbers {
    ($($type:ty),*) => {$(
        impl Wire for $type {
            fn write(&self, out: &mut Writer) {
                u64::from(*self).write(out);
            }

            #[inline]
            fn read(reader: &mut Reader<'_>) -> Result<Self, Malformed> {
                u64::read(reader)?.try_into().map_err(|_| reader.error("a number is too large"))
            }
        }
    )*};
}
narrow_numbers!(u8, u16, u32);

impl Wire for bool {
    fn write(&self, out: &mut Writer) {
        out.bytes.push(u8::from(*self));
    }

    fn read(reader: &mut Reader<'_>) -> Result<Self, Malformed> {
        match reader.take(1)?[0] {
            0 => Ok(false),
            1 => Ok(true),
            _ => Err(reader.error("a flag is neither 0 nor 1")),
        }
    }
}

impl Wire for String {
    fn write(&self, out: &mut Writer) {
        (self.len() as u64).write(out);
        out.bytes.extend_from_slice(self.as_bytes());
    }

    fn read(reader: &mut Reader<'_>) -> Result<Self, Malformed> {
        let length = reader.length(1)?;
        str::from_utf8(reader.take(length)?).map(str::to_owned).map_err(|_| reader.error("a text is not UTF-8"))
    }
}

/// Bytes that are stored as they are.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Bytes(pub Vec<u8>);

impl Wire for Bytes {
    fn write(&self, out: &mut Writer) {
        (self.0.len() as u64).write(out);
        out.bytes.extend_from_slice(&self.0);
    }

    fn read(reader: &mut Reader<'_>) -> Result<Self, Malformed> {
        let length = reader.length(1)?;
        Ok(Self(reader.take(length)?.to_vec()))
    }
}

impl<T: Wire> Wire for Option<T> {
    fn write(&self, out: &mut Writer) {
        self.is_some().write(out);
        if let Some(value) = self {
            value.write(out);
        }
    }

    fn read(reader: &mut Reader<'_>) -> Result<Self, Malformed> {
        bool::read(reader)?.then(|| T::read(reader)).transpose()
    }
}

impl<A: Wire, B: Wire> Wire for (A, B) {
    fn write(&self, out: &mut Writer) {
        self.0.write(out);
        self.1.write(out);
    }

    fn read(reader: &mut Reader<'_>) -> Result<Self, Malformed> {
        Ok((A::read(reader)?, B::read(reader)?))
    }
}

impl<T: Wire> Wire for Vec<T> {
    fn write(&self, out: &mut Writer) {
        (self.len() as u64).write(out);
        self.iter().for_each(|item| item.write(out));
    }

    fn read(reader: &mut Reader<'_>) -> Result<Self, Malformed> {
        let length = reader.length(size_of::<T>())?;
        let mut items = Vec::with_capacity(length);
        for _ in 0..length {
            items.push(T::read(reader)?);
        }
        Ok(items)
    }
}

/// Declares plain structs and enums together with their encoding, so that the two can't drift apart. What version 2 has
/// added follows a `+`.
macro_rules! records {
    () => {};
    (
        $(#[$meta:meta])* $vis:vis struct $name:ident {
            $($(#[$field_meta:meta])* $field_vis:vis $field:ident: $type:ty,)*
            $(+ { $($(#[$added_meta:meta])* $added_vis:vis $added:ident: $added_type:ty,)* })?
        }
        $($rest:tt)*
    ) => {
        #[derive(Clone, Debug, PartialEq, Eq, Hash)]
        $(#[$meta])*
        $vis struct $name {
            $($(#[$field_meta])* $field_vis $field: $type,)*
            $($($(#[$added_meta])* $added_vis $added: $added_type,)*)?
        }

        impl $crate::wire::Wire for $name {
            fn write(&self, out: &mut $crate::wire::Writer) {
                $($crate::wire::Wire::write(&self.$field, out);)*
                $($(out.add(&self.$added);)*)?
            }

            fn read(reader: &mut $crate::wire::Reader<'_>) -> Result<Self, $crate::wire::Malformed> {
                Ok(Self { $($field: $crate::wire::Wire::read(reader)?,)* $($($added: reader.added()?,)*)? })
            }
        }

        $crate::wire::records! { $($rest)* }
    };
    (
        $(#[$meta:meta])* $vis:vis enum $name:ident {
            $($(#[$variant_meta:meta])* $number:literal => $variant:ident $(($type:ty))?,)*
            $(+ { $($(#[$added_meta:meta])* $added_number:literal => $added:ident $(($added_type:ty))?,)* })?
        }
        $($rest:tt)*
    ) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        $(#[$meta])*
        $vis enum $name { $($(#[$variant_meta])* $variant $(($type))?,)* $($($(#[$added_meta])* $added $(($added_type))?,)*)? }

        impl $crate::wire::Wire for $name {
            fn write(&self, out: &mut $crate::wire::Writer) {
                match self {
                    $(Self::$variant $(($crate::wire::records!(@bind value $type)))? => {
                        out.bytes.push($number);
                        $(<$type as $crate::wire::Wire>::write(value, out);)?
                    })*
                    $($(Self::$added $(($crate::wire::records!(@bind added $added_type)))? => {
                        out.bytes.push($added_number);
                        $(<$added_type as $crate::wire::Wire>::write(added, out);)?
                        out.needs_additions = true;
                    })*)?
                }
            }

            fn read(reader: &mut $crate::wire::Reader<'_>) -> Result<Self, $crate::wire::Malformed> {
                match reader.take(1)?[0] {
                    $($number => Ok(Self::$variant $((<$type as $crate::wire::Wire>::read(reader)?))?),)*
                    $($($added_number if reader.has_additions => {
                        Ok(Self::$added $((<$added_type as $crate::wire::Wire>::read(reader)?))?)
                    })*)?
                    _ => Err(reader.error(concat!("not a known ", stringify!($name)))),
                }
            }
        }

        $crate::wire::records! { $($rest)* }
    };
    (@bind $binding:ident $type:ty) => { $binding };
}
pub(crate) use records;
