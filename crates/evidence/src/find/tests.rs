use super::*;

/// A letter for each leaf: `o`wn, `a`part, other as `x`, `f`ound outside any list, and `-` for not found.
/// Elements are parted by `;` and their fields by `|`, and the result is grouped alike.
fn rows(source: &str, elements: &str) -> String {
    let paths_and_values = elements.split(';').enumerate().flat_map(|(element, fields)| {
        fields
            .split('|')
            .enumerate()
            .map(move |(field, value)| (format!("/items/{element}/f{field}"), value.trim()))
    });
    let mut letters = standings(source, &Vec::from_iter(paths_and_values)).into_iter();
    let groups = elements.split(';').map(|fields| letters.by_ref().take(fields.split('|').count()).collect());
    groups.collect::<Vec<String>>().join(" ")
}

fn standings(source: &str, leaves: &[(String, &str)]) -> Vec<char> {
    let record: Vec<_> = leaves.iter().map(|(path, value)| Sought { value, spellings: &[], path }).collect();
    let letter = |located: Option<Located>| match located.map(|located| located.row) {
        None => '-',
        Some(None) => 'f',
        Some(Some(RowMatch::Own)) => 'o',
        Some(Some(RowMatch::Apart)) => 'a',
        Some(Some(RowMatch::Other)) => 'x',
    };
    locate_values(source, &[&record], &[]).into_iter().map(letter).collect()
}

fn place<'a>(source: &'a str, value: &str, orders: &[Reading]) -> Option<(usize, &'a str)> {
    let bytes = locate_values(source, &[&[Sought { value, spellings: &[], path: "" }]], orders)[0]?
        .found
        .span?
        .bytes();
    Some((bytes.start, &source[bytes]))
}

#[test]
fn a_value_is_found_in_any_equivalent_spelling() {
    for (source, value, found) in [
        ("Total $55.00", "55", Some("55.00")),
        ("“up to”  $2,000,000,000 in all", "2000000000", Some("2,000,000,000")),
        ("up to $2 billion", "2000000000", Some("2 billion")),
        ("within thirty days of", "30 days", Some("thirty days")),
        ("dated as of September 5,\n2014, among", "2014-09-05", Some("September 5,\n2014")),
        ("签订于2024年3月5日。", "2024-03-05", Some("2024年3月5日")),
        ("BANK OF\nAMERICA", "Bank of America", Some("BANK OF\nAMERICA")),
        ("Net loss\t(1,200)", "-1200", Some("1,200")),
        ("Net gain\t1,200", "-1200", None),
        ("Total $155.00 or 55.50", "55", None),
        ("Widget\t2\t450.00", "2450", None),
        ("a loss of -55", "55", None),
        ("in Bernard's house", "Bern", None),
    ] {
        assert_eq!(place(source, value, &[]).map(|(_, text)| text), found, "{value} in {source}");
    }
}

#[test]
fn no_figure_is_lost_or_cut_where_figures_are_dense() {
    let source: String = (1001..1400).map(|number| format!("1,{:03}.50   ", number - 1000)).collect();
    let values: Vec<String> =
        (1001..1400).flat_map(|n| [format!("{n}.5"), format!("{}.5", n - 1000)]).collect();
    let leaves: Vec<_> = values.iter().map(|value| (String::new(), value.as_str())).collect();
    assert_eq!(String::from_iter(standings(&source, &leaves)), "f-".repeat(399));
}

#[test]
fn the_plainest_place_and_the_sources_order_of_dates_are_preferred() {
    assert_eq!(place("Loss (1,200), gain 1,200", "1200", &[]), Some((19, "1,200")));
    let dates = "from 04/03/2018 to 03/04/2018";
    assert_eq!(place(dates, "2018-04-03", &[Reading::Dmy]), Some((19, "03/04/2018")));
    assert_eq!(place(dates, "2018-04-03", &[Reading::Mdy]), Some((5, "04/03/2018")));
    assert_eq!(place("on 03/04/2018", "2018-04-03", &[Reading::Mdy]), None);
}

const INVOICE: &str = "Prices in EUR\nItem\tQty\tPrice\tAmount\nHammer\t2\t10.00\t20.00\nSaw\t1\t35.00\t35.00\n\
                       Drill\t3\t40.00\t120.00\nFile\t2\t9.00\t18.00\nTotal\t193.00\n";

#[test]
fn a_row_of_a_table_holds_its_own_values_alone() {
    for (elements, wanted) in [
        ("Hammer|20; Saw|35; Drill|120", "oo oo oo"),
        ("Drill|120; Hammer|20", "oo oo"),
        ("Hammer|35; Saw|20; Drill|120", "ox ox oo"),
        ("Hammer|20; Saw|99; Wrench|120", "oo o- -o"),
        // The row that it is from was left out.
        ("Hammer|35", "oa"),
        ("Saw|20", "oa"),
        ("File|193", "oa"),
        // It is the price, where the others give the amount.
        ("Hammer|10; Saw|35; Drill|120; File|18", "oa oo oo oo"),
        ("Hammer|10; Drill|120", "oa oa"),
        ("Hammer|20; Hammer|20", "oo aa"),
        ("Hammer|EUR; Saw|EUR", "oa oa"),
        ("Drill|193; File|193", "oa oa"),
        ("2|20; 3|120", "oo oo"),
    ] {
        assert_eq!(rows(INVOICE, elements), wanted, "{elements}");
    }
    // Two cells may run together, and another be empty.
    let ragged = "1\tAda\t1933\tBern\n2\tBo\t1935\tLund\n3\tCy\tGER\t1931 Ulm";
    assert_eq!(rows(ragged, "Ada|1933; Bo|1935; Cy|1931"), "oo oo oo");
    let repeated = "Nail\t1.00\nNail\t1.00\nNail\t2.00";
    assert_eq!(rows(repeated, "Nail|1; Nail|1; Nail|2"), "oo oo oo");
}

#[test]
fn a_row_may_go_on_below_its_line() {
    let race = "1 Ada Roth SUI\n 51.78 (0.85)\n2 Bo Lind SWE\n 55.97 (0.92)\n3 Cy Dorn GER\n 58.10 (1.05)\n";
    for (elements, wanted) in [
        ("Ada Roth|51.78; Bo Lind|55.97; Cy Dorn|58.1", "oo oo oo"),
        ("Ada Roth|51.78; Bo Lind|58.1; Cy Dorn|55.97", "oo ox ox"),
        // The last row alone does not show that rows go on.
        ("Ada Roth|55.97; Bo Lind|51.78; Cy Dorn|58.1", "oa oa oa"),
        ("Ada Roth|55.97; Cy Dorn|58.1", "oa oa"),
        ("Ada Roth|58.1; Bo Lind|51.78; Cy Dorn|55.97", "oa oa oa"),
        ("Bo Lind|51.78", "oa"),
    ] {
        assert_eq!(rows(race, elements), wanted, "{elements}");
    }
    let form = "Name: Ada\nCity: Bern\nAge: 36\n\nName: Bo\nCity: Lund\nAge: 41\n";
    assert_eq!(rows(form, "Ada|Bern|36; Bo|Lund|41"), "ooo ooo");
    assert_eq!(rows(form, "Ada|Bern|41"), "ooa");
}

#[test]
fn a_row_may_start_above_its_line() {
    let jobs = "2015 - 2018\nAcme Tools\n\n2019 - 2021\nBirch Works\n";
    assert_eq!(rows(jobs, "Acme Tools|2015; Birch Works|2019"), "oo oo");
    assert_eq!(rows(jobs, "Acme Tools|2019; Birch Works|2015"), "oa oa");
}

#[test]
fn elements_may_share_a_sentence() {
    for (source, right) in [
        ("The fund paid Ada $20 and then paid Bo $35 in cash.", "oo oo"),
        ("The fund paid $20 to Ada and then $35 to Bo in cash.", "oo oo"),
        ("Ada was paid $20 in cash. A week later, $35 went to Bo.", "oo oo"),
        (
            "The fund, which was set up last spring, paid Ada\nthe sum of $20 in cash. It also paid Bo $35.",
            "oo oo",
        ),
    ] {
        assert_eq!(rows(source, "Ada|20; Bo|35"), right, "{source}");
        let swapped = rows(source, "Ada|35; Bo|20");
        assert!(swapped.split(' ').all(|element| !element.ends_with('o')), "{source}: {swapped}");
    }
}

#[test]
fn elements_may_be_the_columns_of_a_table() {
    let years = "\t2024\t2023\nRevenue\t$\t100\t$\t90\nCosts\t60\t50\n";
    assert_eq!(rows(years, "2024|100|60; 2023|90|50"), "ooo ooo");
    assert_eq!(rows(years, "2024|90|60; 2023|100|50"), "oao oao");
    assert_eq!(
        rows(years, "Revenue|100|2024; Revenue|90|2023; Costs|60|2024; Costs|50|2023"),
        "ooo ooo ooo ooo"
    );
}

#[test]
fn a_row_must_stand_under_its_own_heading() {
    let source = "Juniors\nAda\t51.78\nBo\t55.97\nSeniors\nCy\t58.10\n";
    let check = |groups: [(&str, &[&str]); 2]| {
        let leaves = groups.iter().enumerate().flat_map(|(group, &(heading, names))| {
            let names =
                names.iter().enumerate().map(move |(row, &name)| (format!("/{group}/rows/{row}/name"), name));
            [(format!("/{group}/heading"), heading)].into_iter().chain(names)
        });
        String::from_iter(standings(source, &Vec::from_iter(leaves)))
    };
    assert_eq!(check([("Juniors", &["Ada", "Bo"]), ("Seniors", &["Cy"])]), "ooooo");
    assert_eq!(check([("Juniors", &["Ada"]), ("Seniors", &["Bo", "Cy"])]), "oooao");
    assert_eq!(check([("Seniors", &["Ada", "Bo"]), ("Juniors", &["Cy"])]), "aaaaa");
}

#[test]
fn an_inner_list_is_a_row_and_a_list_of_scalars_is_none() {
    let leaves = [("/0/0", "Hammer"), ("/0/1", "35"), ("/1/0", "Saw"), ("/1/1", "35")];
    assert_eq!(standings(INVOICE, &leaves.map(|(path, value)| (path.into(), value))), ['o', 'x', 'o', 'o']);
    let leaves = [("/names/0", "Hammer"), ("/names/1", "Drill")];
    assert_eq!(standings(INVOICE, &leaves.map(|(path, value)| (path.into(), value))), ['f', 'f']);
}

#[test]
fn a_name_is_not_taken_from_a_longer_one() {
    let bolts = "Bolt M6 long\t50\nBolt M6\t100\rBolt\t7\r\n";
    assert_eq!(rows(bolts, "Bolt M6 long|50; Bolt M6|100; Bolt|7"), "oo oo oo");
    assert_eq!(rows(bolts, "Bolt M6 long|50; Bolt M6|50"), "oo ox");
    assert_eq!(rows(bolts, "Bolt|50"), "oa");
}

#[test]
fn an_element_that_was_left_out_lends_no_figure() {
    let doses = "She takes metformin 500 mg, lisinopril 10 mg and nothing else.";
    assert_eq!([rows(doses, "metformin|500 mg"), rows(doses, "metformin|10 mg")], ["oo", "oa"]);
    let receipt = "BREAD\n  1 x 3.20   3.20\nEGGS\n  3 x 4.10   12.30\n";
    assert_eq!([rows(receipt, "BREAD|3.2|3.2"), rows(receipt, "BREAD|3.2|12.3")], ["ooo", "ooa"]);
}

#[test]
fn an_element_of_words_alone_is_the_row_of_its_first() {
    assert_eq!(rows("Ada Roth - Sales\nBo Lind - Legal\n", "Ada Roth|Legal; Bo Lind|Sales"), "ox ox");
    assert_eq!(rows("Ada lives in Bern and Bo in Lund.", "Ada|Lund; Bo|Lund"), "oa oa");
}
