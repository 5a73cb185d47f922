//! Checks the streams that hayro unpacks as it opens a file: its tables, and the holders of its objects.
//! Which objects count is not known before that, so all that stand in the file are looked at.

use std::collections::BTreeMap;
use std::io::Write;

use hashbrown::{HashMap, HashSet};
use hayro_interpret::hayro_syntax::Pdf;
use hayro_interpret::hayro_syntax::object::{
    self, Array, Dict, MaybeRef, Name, Object, ObjectIdentifier, Stream,
};
use hayro_interpret::hayro_syntax::reader::{Reader, ReaderContext, ReaderExt};
use memchr::memmem;

use super::unpacking::{Packed, check};
use crate::Error;
use crate::limits::{OBJECTS, UNPACKED_BYTES};

/// An object that stands in the file itself.
struct Written<'a> {
    id: ObjectIdentifier,
    /// The rest of the file, from its value on.
    rest: &'a [u8],
    dict: Option<Dict<'a>>,
}

pub fn check_tables(file: &[u8]) -> Result<(), Error> {
    let objects = Vec::from_iter(memmem::find_iter(file, b"obj").filter_map(|at| Written::at(file, at)));
    let streams = |is_wanted: &dyn Fn(&Written, &Dict) -> bool| {
        let wanted = objects.iter().filter(|it| it.dict.as_ref().is_some_and(|dict| is_wanted(it, dict)));
        Vec::from_iter(wanted.filter_map(|it| Some((it, it.stream()?))))
    };
    let tables = streams(&|_, dict| dict.contains_key("W") && dict.contains_key("Size"));
    check(tables.iter().map(|(_, table)| Packed::of(table)).collect(), UNPACKED_BYTES)?;
    let named = named_holders(tables.iter().map(|(_, table)| table))?;
    let holders = streams(&|object, dict| {
        let kind = dict.get_raw::<Name>("Type");
        named.contains(&object.id.obj_number)
            || kind.is_some_and(|kind| !matches!(kind, MaybeRef::NotRef(name) if name.as_str() != "ObjStm"))
    });
    let count = |(_, holder): &(_, Stream)| holder.dict().get::<usize>("N").unwrap_or(OBJECTS / 100);
    if holders.iter().map(count).fold(0, usize::saturating_add) > OBJECTS {
        return Err(Error::TooManyObjects);
    }
    let mut numbers = HashMap::new();
    for object in objects.iter().filter(|_| !holders.is_empty()) {
        let longest: &mut usize = numbers.entry(object.id).or_default();
        *longest = Reader::new(object.rest).read_without_context().unwrap_or(0).max(*longest);
    }
    let packed = holders.iter().map(|(object, holder)| object.packed(holder, &numbers));
    let packed = packed.collect::<Option<Vec<_>>>().ok_or(Error::Broken)?;

    let trailers = memmem::find_iter(file, b"trailer").filter_map(|at| value_at(&file[at + 7..]));
    let trailers = tables.iter().map(|(_, table)| table.dict().clone()).chain(trailers);
    let may_be_large = packed.iter().map(Packed::bound).fold(0, usize::saturating_add) > UNPACKED_BYTES;
    if may_be_large && let Some(trailer) = trailers.filter(|it| it.contains_key("Encrypt")).last() {
        let ids = holders.iter().map(|(object, _)| object.id);
        let plain = decrypted(ids.zip(&packed).collect(), &objects, &trailer).ok_or(Error::Encrypted)?;
        let plain =
            holders.iter().zip(plain).map(|((_, holder), data)| Packed::with_data(holder, data.into()));
        check(plain.collect(), UNPACKED_BYTES)?;
    }
    check(packed, UNPACKED_BYTES)
}

impl<'a> Written<'a> {
    /// The one whose `obj` stands at `at`.
    fn at(file: &'a [u8], at: usize) -> Option<Self> {
        let before = |end: usize, is_part: fn(&u8) -> bool| {
            end - file[..end].iter().rev().take_while(|it| is_part(it)).count()
        };
        let is_space: fn(&u8) -> bool = |byte| byte.is_ascii_whitespace() || *byte == 0;
        let start = [is_space, u8::is_ascii_digit].repeat(2).into_iter().fold(at, before);
        let id = Reader::new(&file[start..]).read_without_context()?;
        let mut reader = Reader::new_with(file, at + 3);
        reader.skip_white_spaces_and_comments();
        let rest = reader.tail()?;
        Some(Self { id, rest, dict: value_at(rest) })
    }

    fn stream(&self) -> Option<Stream<'a>> {
        Reader::new(self.rest).read_indirect(&ReaderContext::dummy())
    }

    /// With all the bytes that its length may cover. `None` if its filters are told elsewhere.
    fn packed(&self, stream: &Stream<'a>, numbers: &HashMap<ObjectIdentifier, usize>) -> Option<Packed<'a>> {
        let is_name = |filter: MaybeRef<Object>| matches!(filter, MaybeRef::NotRef(Object::Name(_)));
        let is_direct = |filters| match filters {
            MaybeRef::NotRef(Object::Array(list)) => list.raw_iter().all(is_name),
            other => is_name(other),
        };
        let (dict, data) = (stream.dict(), stream.raw_data());
        let stated = dict.get_ref("Length").and_then(|id| numbers.get(&ObjectIdentifier::from(id)));
        let from_data = &self.rest[data.as_ptr().addr().checked_sub(self.rest.as_ptr().addr())?..];
        let data =
            stated.and_then(|&length| from_data.get(..length.max(data.len()))).map_or(data, Into::into);
        ["F", "Filter"]
            .iter()
            .filter_map(|key| dict.get_raw(key))
            .all(is_direct)
            .then(|| Packed::with_data(stream, data))
    }
}

fn value_at(bytes: &[u8]) -> Option<Dict<'_>> {
    Reader::new(bytes.trim_ascii_start()).read_without_context()
}

/// The numbers of the streams in which these tables place objects.
fn named_holders<'a>(tables: impl Iterator<Item = &'a Stream<'a>>) -> Result<HashSet<u32>, Error> {
    let (mut named, mut entries) = (HashSet::new(), 0);
    let number = |field: &[u8]| field.iter().fold(0_u32, |number, &byte| number << 8 | u32::from(byte));
    for table in tables {
        let widths = table.dict().get::<[u8; 3]>("W").filter(|widths| widths[1] > 0);
        let (Some(widths), Ok(data)) = (widths, table.decoded_data()) else { continue };
        let [kind, holder, index] = widths.map(usize::from);
        entries += data.len() / (kind + holder + index);
        if entries > OBJECTS {
            return Err(Error::TooManyObjects);
        }
        let held = data.chunks_exact(kind + holder + index).filter(|entry| number(&entry[..kind]) == 2);
        named.extend(held.map(|entry| number(&entry[kind..kind + holder])));
    }
    Ok(named)
}

/// hayro decrypts only within a file. So it gets one with the same key, in which no stream names a filter.
fn decrypted(
    streams: Vec<(ObjectIdentifier, &Packed)>,
    objects: &[Written],
    trailer: &Dict,
) -> Option<Vec<Vec<u8>>> {
    let dicts = objects.iter().filter_map(|it| Some((it.id, it.dict.as_ref()?.data().to_vec())));
    let mut bodies = BTreeMap::from_iter(dicts.map(|(id, body)| ((id.obj_number, id.gen_number), body)));
    // A key depends on three bytes of the number, so the fourth keeps the revisions of one stream apart.
    let mut ids = Vec::new();
    for (id, Packed { data, .. }) in streams {
        let free = (1..100).map(|copy| (id.obj_number & 0xff_ffff | copy << 24, id.gen_number));
        let id = free.into_iter().find(|id| !bodies.contains_key(id))?;
        bodies.insert(
            id,
            [format!("<</Length {}>>stream\n", data.len()).as_bytes(), data, b"\nendstream"].concat(),
        );
        ids.push(ObjectIdentifier::new(id.0, id.1));
    }
    let [root, pages] = [100 << 24, 101 << 24];
    bodies.insert((root, 0), format!("<</Pages {pages} 0 R>>").into());
    bodies.insert((pages, 0), "<</Type/Pages/Count 1/Kids[<</Type/Page>>]>>".into());

    let (mut file, mut table) = (b"%PDF-1.7\n".to_vec(), String::from("xref\n"));
    for ((number, generation), body) in bodies {
        table += &format!("{number} 1\n{:010} {generation:05} n \n", file.len());
        file.extend([format!("{number} {generation} obj\n").as_bytes(), &body, b"\nendobj\n"].concat());
    }
    let encryption = match trailer.get_raw::<Dict>("Encrypt")? {
        MaybeRef::Ref(id) => format!("{} {} R", id.obj_number, id.gen_number).into_bytes(),
        MaybeRef::NotRef(dict) => dict.data().to_vec(),
    };
    let id = trailer.get::<Array>("ID").and_then(|ids| ids.flex_iter().next::<object::String>());
    let id: String = id.iter().flat_map(|id| id.as_bytes()).map(|byte| format!("{byte:02x}")).collect();
    let start = file.len();
    write!(file, "{table}trailer\n<</Root {root} 0 R/ID[<{id}>]/Encrypt ").ok()?;
    file.extend([&encryption, format!(">>\nstartxref\n{start}\n%%EOF").as_bytes()].concat());
    let pdf = Pdf::new(file).ok()?;
    ids.into_iter().map(|id| Some(pdf.xref().get::<Stream>(id)?.raw_data().into_owned())).collect()
}
