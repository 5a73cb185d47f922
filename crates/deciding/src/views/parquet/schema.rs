//! The columns of a verdict. They are those of the CSV, with lists and maps in place of joined text.

use super::leaf::Leaf;
use crate::Verdict;

/// New columns go last.
pub const SCHEMA: &str = "message verdict {
    required binary claim (STRING);
    required binary status (STRING);
    required binary subject (STRING);
    required binary property (STRING);
    required binary value (STRING);
    required binary quote (STRING);
    required binary source (STRING);
    required binary revision (STRING);
    required binary request (STRING);
    optional binary outcome (STRING);
    required binary origin (STRING);
    required group reasons (LIST) { repeated group list { required binary element (STRING); } }
    required group holds (LIST) { repeated group list { required binary element (STRING); } }
    required group needs (LIST) { repeated group list { required group element {
        required binary question (STRING);
        required group key (MAP) {
            repeated group key_value { required binary key (STRING); required binary value (STRING); }
        }
        required binary cause (STRING);
    } } }
    optional binary quote_match (STRING);
    required binary value_match (STRING);
    optional int32 start;
    optional int32 end;
    required int32 count;
    required group fields (MAP) {
        repeated group key_value { required binary key (STRING); required binary value (STRING); }
    }
    required group left_out (LIST) { repeated group list { required binary element (STRING); } }
    optional binary current_match (STRING);
    optional binary path (STRING);
    required boolean searched;
    optional binary document (STRING);
    optional int32 page;
    required group passed_over (LIST) { repeated group list { required binary element (STRING); } }
    required group upheld_by (LIST) { repeated group list { required binary element (STRING); } }
    required group labels (LIST) { repeated group list { required binary element (STRING); } }
    required group box (LIST) { repeated group list { required int32 element; } }
    required group remarks (LIST) { repeated group list { required binary element (STRING); } }
}";

/// What a verdict adds to each `binary`, `int32` and `boolean` of the schema, in its order.
pub const LEAVES: &[fn(&mut Leaf, &Verdict)] = &[
    |leaf, it| leaf.text(it.claim),
    |leaf, it| leaf.text(<&str>::from(it.status)),
    |leaf, it| leaf.text(it.subject),
    |leaf, it| leaf.text(it.property),
    |leaf, it| leaf.text(it.value),
    |leaf, it| leaf.text(it.quote),
    |leaf, it| leaf.text(it.source),
    |leaf, it| leaf.text(it.revision),
    |leaf, it| leaf.text(it.request),
    |leaf, it| leaf.each(it.outcome, Leaf::text),
    |leaf, it| leaf.text(it.origin),
    |leaf, it| leaf.each(&it.reasons, Leaf::text),
    |leaf, it| leaf.each(&it.holds, Leaf::text),
    |leaf, it| leaf.each(&it.needs, |leaf, need| leaf.text(need.question)),
    |leaf, it| leaf.each(&it.needs, |leaf, need| leaf.each(&need.key, |leaf, (name, _)| leaf.text(name))),
    |leaf, it| leaf.each(&it.needs, |leaf, need| leaf.each(&need.key, |leaf, (_, cell)| leaf.text(cell))),
    |leaf, it| leaf.each(&it.needs, |leaf, need| leaf.text(need.cause)),
    |leaf, it| leaf.each(it.evidence.quote, Leaf::text),
    |leaf, it| leaf.text(it.evidence.value),
    |leaf, it| leaf.each(it.evidence.start, Leaf::number),
    |leaf, it| leaf.each(it.evidence.end, Leaf::number),
    |leaf, it| leaf.number(it.evidence.count),
    |leaf, it| leaf.each(fields(it), |leaf, same_name| leaf.text(same_name[0].0)),
    |leaf, it| leaf.each(fields(it), field_value),
    |leaf, it| leaf.each(&it.evidence.left_out, Leaf::text),
    |leaf, it| leaf.each(it.evidence.current, Leaf::text),
    |leaf, it| leaf.each(it.path, Leaf::text),
    |leaf, it| leaf.truth(it.evidence.searched),
    |leaf, it| leaf.each(it.document, Leaf::text),
    |leaf, it| leaf.each(it.evidence.page, Leaf::number),
    |leaf, it| leaf.each(&it.evidence.passed_over, Leaf::text),
    |leaf, it| leaf.each(&it.upheld_by, Leaf::text),
    |leaf, it| leaf.each(&it.evidence.labels, Leaf::text),
    |leaf, it| leaf.each(it.evidence.area.into_iter().flatten(), Leaf::number),
    |leaf, it| leaf.each(&it.remarks, Leaf::text),
];

fn fields<'a>(verdict: &'a Verdict) -> impl Iterator<Item = &'a [(&'a str, &'a str)]> {
    verdict.fields.chunk_by(|a, b| a.0 == b.0)
}

/// A map has each key once, so a list becomes JSON.
fn field_value(leaf: &mut Leaf, same_name: &[(&str, &str)]) {
    match same_name {
        [(_, value)] => leaf.text(value),
        items => leaf.text(serde_json::Value::from_iter(items.iter().map(|(_, item)| *item)).to_string()),
    }
}
