//! The rows of the built-in relations about a value's field and its document's conventions.

use datalog::engine::Table;
use datalog::value::{Datum, Value};
use evidence::failed_checks;

use super::settings::Setting;
use super::{Measured, table};
use crate::policy::dialect::BuiltIn;

/// `None` for any other relation.
pub fn rows(relation: BuiltIn, measured: &Measured) -> Option<Table> {
    let (log, symbols) = (&measured.log, &measured.log.symbols);
    let text = |text: &str| Value::text(text, symbols);
    let number = |number: i64| Value::number(number, symbols);
    let yes_or_no = |is_so: bool| text(if is_so { "yes" } else { "no" });
    let settings = || measured.settings().map(|(claim, setting)| (Value::from(claim.id), setting));
    let standings = || settings().map(|(claim, setting)| (claim, &setting.standing));
    let readings = || settings().filter_map(|(claim, setting)| Some((claim, setting.reading.as_ref()?)));
    Some(match relation {
        BuiltIn::FigureReading => table(readings().flat_map(|(claim, reading)| {
            reading
                .ways
                .iter()
                .map(move |&(mark, scale)| [claim, text(mark.map_or("", Into::into)), number(scale.into())])
        })),
        BuiltIn::SourceConvention => table(readings().flat_map(|(claim, reading)| {
            reading.open.iter().map(move |(convention, example)| [claim, text(convention), text(example)])
        })),
        BuiltIn::TableScale => table(readings().flat_map(|(claim, reading)| {
            reading
                .scales
                .iter()
                .map(move |it| [claim, number(it.power.into()), text(&it.words), yes_or_no(it.is_sure)])
        })),
        BuiltIn::NamedScale => {
            table(readings().filter_map(|(claim, it)| Some([claim, number(it.own_scale?.into())])))
        }
        BuiltIn::FieldLabel => table(standings().filter_map(|(claim, standing)| {
            let it = standing.label.as_ref()?;
            Some([
                claim,
                text(&it.words),
                text(it.names.into()),
                text(&it.field),
                number(it.closeness.into()),
            ])
        })),
        BuiltIn::OtherValue => table(standings().filter_map(|(claim, standing)| {
            let it = standing.other.as_ref()?;
            Some([claim, text(&it.value), text(&it.label), number(it.closeness.into())])
        })),
        BuiltIn::PickedBy => {
            table(standings().filter_map(|(claim, it)| Some([claim, text(it.picked_by.as_ref()?)])))
        }
        BuiltIn::ValueShape => table(
            standings()
                .filter_map(|(claim, it)| Some([claim, text(it.shape?.into()), yes_or_no(it.is_only)])),
        ),
        BuiltIn::CommonAmount => {
            table(settings().flat_map(|(claim, Setting { standing, common_field, .. })| {
                standing.amounts.iter().filter_map(move |(field, amount)| {
                    Some([
                        claim,
                        text(common_field),
                        text(field),
                        Value::new(&Datum::Number(amount.parse().ok()?), symbols),
                    ])
                })
            }))
        }
        BuiltIn::LongerValue => table(settings().filter_map(|(claim, setting)| {
            let (whole, cut) = setting.standing.cut.as_ref()?;
            Some([claim, text(&setting.common_field), text(whole), text(cut.into())])
        })),
        BuiltIn::RowMatch => table(standings().filter_map(|(claim, it)| Some([claim, text(it.row?.into())]))),
        BuiltIn::TotalRow => {
            table(standings().filter_map(|(claim, it)| Some([claim, text(it.total.as_ref()?)])))
        }
        BuiltIn::FormAnswer => table(
            standings()
                .filter_map(|(claim, it)| Some([claim, text(if it.answer? { "true" } else { "false" })])),
        ),
        BuiltIn::ValueChoice => {
            table(settings().filter_map(|(claim, it)| {
                Some([claim, text(if it.is_ticked? { "ticked" } else { "empty" })])
            }))
        }
        BuiltIn::FailedCheck => table(log.claims.iter().flat_map(|claim| {
            failed_checks(log.text(claim.value)).into_iter().map(|code| [claim.id.into(), text(code)])
        })),
        BuiltIn::WrongPage => table(log.claims.iter().enumerate().filter_map(|(position, claim)| {
            Some([claim.id.into(), number(measured.wrong_page(position)?.into())])
        })),
        BuiltIn::LeftOut => table(log.records().flat_map(|(request, _)| {
            let rows = measured.left_out(request.id).iter();
            rows.map(|row| [request.id.into(), text(&row.list), text(&row.text), number(row.page.into())])
        })),
        _ => return None,
    })
}
