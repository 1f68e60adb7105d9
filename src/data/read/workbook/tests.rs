//! Our readers of `.xlsx` and `.ods` give calamine's cells, however the XML is written and wherever its blocks end.

use std::io::{Cursor, Read, Write};

use calamine::{DataRef, Reader};
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use rust_xlsxwriter::{Format as Style, Workbook};
use zip::write::SimpleFileOptions;

use super::details::Shown;
use super::*;

const SHEET: &str = "xl/worksheets/sheet1.xml";

/// Makes up XML.
struct Author(Xoshiro256PlusPlus);

impl Author {
    /// One of the choices between `|`.
    fn pick(&mut self, choices: &str) -> String {
        Vec::from_iter(choices.split('|')).choose(&mut self.0).unwrap().to_string()
    }

    /// Nothing, or with this chance one of the choices.
    fn maybe(&mut self, chance: f64, choices: &str) -> String {
        if self.0.random_bool(chance) { self.pick(choices) } else { String::new() }
    }

    fn several(&mut self, most: usize, mut one: impl FnMut(&mut Self, usize) -> String) -> String {
        (0..self.0.random_range(0..=most)).map(|place| one(self, place)).collect()
    }

    fn text(&mut self) -> String {
        const PIECES: &str = "a|Bo|7|é|字| |\u{a0}|\n|\r\n|\t|>|\"|&amp;|&lt;|&#233;|&#x20;|_|_x000D_|_x005F_x0041_|_xD83D_|\
            _xDCF7_|_x+041_|<!-- <c> -->|<?x <?>";
        self.several(3, |it, _| it.pick(PIECES))
    }

    fn number(&mut self) -> String {
        self.pick("0|7|-3|0.07|45351.5|1.5|1E-3|0.30000000000000004|+2|.5")
    }

    fn string(&mut self) -> String {
        let run = |it: &mut Self| {
            let text = it.text() + &it.maybe(0.1, "<![CDATA[<t> &amp;]]>");
            format!("<t{}>{text}</t>", it.maybe(0.4, r#" xml:space="preserve"| xml:space='preserve'"#))
        };
        match self.0.random_range(0..8) {
            0 => self.pick("|<t/>"),
            1 => self.several(3, |it, _| format!("<r><rPr><b/></rPr>{}</r>", run(it))),
            2 => format!(r#"{}<rPh sb="0" eb="1">{}</rPh>"#, run(self), run(self)),
            _ => run(self),
        }
    }

    fn xlsx_cell(&mut self, row: usize, column: usize) -> String {
        let (kind, value) = match self.0.random_range(0..12) {
            0..3 => ("s", self.pick("0|1|2|3|003| 2 |")),
            3 => ("inlineStr", self.text()),
            4 => ("str", self.text()),
            5 => ("b", self.pick("0|1|true|FALSE| 1|")),
            6 => ("e", self.pick("#DIV/0!|#SPILL!|")),
            7 => ("d", "2024-02-29T14:05:09".into()),
            8 => ("n", self.number() + &self.maybe(0.2, " |<![CDATA[]]>")),
            9 => ("", self.pick("|n/a|&#49;2|<![CDATA[4]]>")),
            _ => ("", self.number()),
        };
        let fault =
            self.maybe(0.003, r#"t="s"><v>9</v>|t="n"><v>x</v>|t="x"><v>1</v>|t="b"><v>2</v>|r="A0">|><x/>"#);
        if !fault.is_empty() {
            return format!("<c {fault}</c>");
        }
        let letter = char::from(b'A' + 2 * column as u8);
        let mut attributes = [
            self.maybe(
                0.8,
                &format!(
                    r#" r="{letter}{row}"| r="{letter}{row}"| r="a{letter}{row}"|  r = '{letter}{row}'"#
                ),
            ),
            self.maybe(0.6, r#" s="0"| s="1"| s="2"| s="3"| s="4"| s="5"| s="99""#),
            if kind.is_empty() { String::new() } else { format!(r#" t="{kind}""#) },
            self.maybe(0.1, r#" cm="1"| x:y="a>b""#),
        ];
        attributes.rotate_left(self.0.random_range(0..4));
        let (attributes, gap) = (attributes.concat() + &self.maybe(0.1, " |\n"), self.maybe(0.1, "\n  "));
        let formula = self.maybe(0.2, r#"<f>A1&amp;"x"</f>|<f t="shared" si="0"/>|<f><![CDATA[1<2]]></f>"#);
        match self.0.random_range(0..12) {
            0 => format!("<c{attributes}/>"),
            1 => format!("<c{attributes}>{formula}{}</c>", self.maybe(0.5, "<v/>")),
            2.. if kind == "inlineStr" => {
                format!("<c{attributes}>{formula}<is>{}</is>{gap}</c>", self.string())
            }
            _ => format!("<c{attributes}>{gap}{formula}<v>{value}</v></c>{gap}"),
        }
    }

    fn xlsx(&mut self, model: &[u8]) -> Vec<u8> {
        let rows = self.several(6, |it, place| {
            let row = 3 * place + 1;
            let attributes = it.maybe(0.8, &format!(r#" r="{row}"| r="{row}" spans="1:5"| r='{row}'"#));
            let cells = it.several(6, |it, column| it.xlsx_cell(row, column));
            it.maybe(0.2, "<row/>|<row />\r\n|<!-- </row> -->") + &format!("<row{attributes}>{cells}</row>")
        });
        let strings = String::from_iter((0..4).map(|_| format!("<si>{}</si>", self.string())));
        let (prefix, start) = (self.maybe(0.1, "x:"), self.maybe(0.5, "\u{feff}|<?xml version=\"1.0\"?>\n"));
        let part = |xml: String| {
            let prefixed = |tag: &str| match tag.strip_prefix('/') {
                Some(name) => format!("</{prefix}{name}"),
                None if tag.starts_with(['!', '?']) => format!("<{tag}"),
                None => format!("<{prefix}{tag}"),
            };
            start.clone() + &String::from_iter(xml.split('<').skip(1).map(prefixed))
        };
        let book = format!(
            r#"<workbook><workbookPr date1904="{}"/><sheets><sheet name="a" r:id="rId1"/></sheets></workbook>"#,
            self.pick("0|1")
        );
        let sheet = format!("<worksheet><cols><col/></cols><sheetData>{rows}</sheetData></worksheet>");
        let strings = format!("<sst>{strings}</sst>");
        with_parts(
            model,
            &[(SHEET, part(sheet)), ("xl/sharedStrings.xml", part(strings)), ("xl/workbook.xml", book)],
        )
    }

    fn ods_cell(&mut self) -> String {
        const MARKUP: &str =
            r#"<text:s/>|<text:s text:c="3"/>|<text:tab/>|<text:line-break/>|<text:span>b</text:span>"#;
        let value = match self.0.random_range(0..9) {
            0..3 => format!(r#"office:value-type="float" office:value="{}""#, self.number()),
            3..6 => r#"office:value-type="string""#.into(),
            _ => self.pick(
                r#"||office:value-type="string" office:string-value="a&amp;b"|office:boolean-value="true"|office:boolean-value="false"|office:date-value="2024-02-29"|office:time-value="PT14H05M"|office:value-type="string" office:string-value="" calcext:value-type="error"|office:value-type="error" office:string-value="x"|table:formula="of:=1""#,
            ),
        };
        let repeats =
            self.maybe(0.2, r#" table:number-columns-repeated="2"| table:number-columns-repeated='5'"#);
        let comment = self.maybe(0.1, "<office:annotation><text:p>why</text:p></office:annotation>");
        let text =
            self.several(2, |it, _| format!("<text:p>{}{}c</text:p>", it.text(), it.maybe(0.4, MARKUP)));
        let (name, gap) = (self.pick("table:table-cell|table:covered-table-cell"), self.maybe(0.1, "\n "));
        format!("<{name} {value}{repeats}>{comment}{text}</{name}>{gap}")
    }

    fn ods(&mut self, model: &[u8]) -> Vec<u8> {
        let table = |name: &str| {
            let rows = self.several(5, |it, _| {
                let repeats = it.maybe(0.2, r#" table:number-rows-repeated="3""#);
                format!(
                    "<table:table-row{repeats}>{}</table:table-row>",
                    it.several(4, |it, _| it.ods_cell())
                )
            });
            let style = self.pick("shown|hidden");
            format!(
                r#"<table:table table:name="{name}" table:style-name="{style}"><table:table-column/>{rows}</table:table>"#
            )
        };
        let tables = ["a", "b&amp;c"].map(table).concat();
        let style = r#"<style:style style:name="hidden"><style:table-properties table:display="false"/></style:style>"#;
        with_parts(
            model,
            &[(ods::CONTENT, format!("<office:document-content>{style}{tables}</office:document-content>"))],
        )
    }
}

fn with_parts(model: &[u8], parts: &[(&str, String)]) -> Vec<u8> {
    let (mut model, mut copy) =
        (zip::ZipArchive::new(Cursor::new(model)).unwrap(), zip::ZipWriter::new(Cursor::new(vec![])));
    for place in 0..model.len() {
        let (mut part, mut bytes) = (model.by_index(place).unwrap(), vec![]);
        part.read_to_end(&mut bytes).unwrap();
        let name = String::from_utf8(part.name_raw().into()).unwrap();
        copy.start_file(
            &name,
            SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored),
        )
        .unwrap();
        copy.write_all(parts.iter().find(|it| it.0 == name).map_or(&bytes[..], |it| it.1.as_bytes()))
            .unwrap();
    }
    copy.finish().unwrap().into_inner()
}

/// Its styles from 1 to 5 are a percentage, a date, a duration, an id and a guarded text.
fn xlsx_model() -> Vec<u8> {
    let mut book = Workbook::new();
    let sheet = book.add_worksheet();
    for (row, code) in (0..).zip(["0%", "d/m/yy", "[h]:mm", "000", crate::data::write::GUARDED_FORMAT]) {
        sheet.write_with_format(row, 0, "x", &Style::new().set_num_format(code)).unwrap();
    }
    book.save_to_buffer().unwrap()
}

fn listing(entries: &Entries) -> Vec<String> {
    let (rows, columns) = entries.extent(0);
    let places = rows.into_iter().flat_map(|row| columns.clone().map(move |column| (row, column)));
    let filled = places.filter(|&(row, column)| !entries.get(row, column).is_empty());
    filled.map(|(row, column)| format!("{row} {column} {:?}", entries.at(row, column))).collect()
}

fn in_blocks<'a>(bytes: &'a [u8], block_bytes: usize, progress: &'a Progress) -> Package<'a> {
    let mut package = Package::open(bytes, progress).unwrap();
    package.block_bytes = block_bytes;
    package
}

fn xlsx_by_calamine(bytes: &[u8]) -> Option<Vec<String>> {
    let (mut book, mut entries) = (calamine::Xlsx::new(Cursor::new(bytes)).unwrap(), Entries::default());
    let mut cells = book.worksheet_cells_reader("a").unwrap();
    while let Some((cell, style)) = cells.next_cell_with_style_id().ok()? {
        entries
            .add(cell.get_position(), cell.get_value(), Shown::by_style(cells.styles().get(style)))
            .unwrap();
    }
    Some(listing(&entries))
}

#[test]
fn an_xlsx_sheet_has_calamines_cells() {
    let (model, progress, mut cells, mut refused) = (xlsx_model(), Progress::default(), 0, 0);
    for seed in 0..1_000 {
        let bytes = Author(Xoshiro256PlusPlus::seed_from_u64(seed)).xlsx(&model);
        let block_bytes = if seed % 4 == 0 { 20 + seed as usize % 97 } else { package::BLOCK_BYTES };
        let ours = xlsx::Xlsx::open(in_blocks(&bytes, block_bytes, &progress)).unwrap().contents(0);
        let expected = xlsx_by_calamine(&bytes);
        assert_eq!(ours.ok().map(|(entries, _)| listing(&entries)), expected, "seed {seed}");
        (cells, refused) = expected.map_or((cells, refused + 1), |it| (cells + it.len(), refused));
    }
    assert!(cells > 5_000 && refused > 10, "{cells} cells, {refused} refused");
}

#[test]
fn an_ods_file_has_calamines_sheets_and_cells() {
    let model = std::fs::read(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/files/open.ods")).unwrap();
    let (progress, mut cells) = (Progress::default(), 0);
    for seed in 0..500 {
        let bytes = Author(Xoshiro256PlusPlus::seed_from_u64(seed)).ods(&model);
        let block_bytes = if seed % 4 == 0 { 20 + seed as usize % 97 } else { package::BLOCK_BYTES };
        let mut ours = ods::Ods::open(in_blocks(&bytes, block_bytes, &progress)).unwrap();
        let mut theirs = calamine::Ods::new(Cursor::new(&bytes)).unwrap();
        assert_eq!(ours.sheets(), theirs.sheets_metadata(), "seed {seed}");
        for (sheet, (_, range)) in theirs.worksheets().into_iter().enumerate() {
            let ((top, left), mut expected) = (range.start().unwrap_or_default(), Entries::default());
            for (row, column, data) in range.used_cells() {
                let data: DataRef = binary::borrowed(data);
                expected.add((top + row as u32, left + column as u32), &data, Shown::AsStored).unwrap();
            }
            assert_eq!(listing(&ours.contents(sheet).unwrap().0), listing(&expected), "seed {seed}");
            cells += listing(&expected).len();
        }
    }
    assert!(cells > 3_000, "{cells}");
}

fn sheet_of(xml: &str) -> Vec<u8> {
    with_parts(&xlsx_model(), &[(SHEET, format!("<worksheet><sheetData>{xml}</worksheet>"))])
}

fn contents(bytes: &[u8]) -> Result<Contents, Halt> {
    open(Format::Zipped, bytes, &Progress::default())?.contents(0)
}

#[test]
fn details_are_the_same_with_and_without_the_shortcut() {
    let plain = r#"<row/><row hidden="1"><c><f>1</f></c><c t="str"><f/><v></v></c><c r="E2"><f>1</f><v>0</v></c></row>
        </sheetData><mergeCells><mergeCell ref="B2:C4"/></mergeCells>"#;
    for xml in [plain.replace("<row/>", "<row></row>"), plain.replace('"', "'")] {
        let details = contents(&sheet_of(&xml)).unwrap().1.unwrap();
        assert_eq!(format!("{:?}", details.hidden_rows), "[1..2]");
        assert_eq!((details.unsaved, details.merged), (vec![(1, 0), (1, 4)], vec![(1, 1..4)]));
    }
}

#[test]
fn cells_may_come_in_any_order_and_the_first_in_a_place_stays() {
    let cells = [("C9", 1), ("B4", 2), ("C9", 3), ("C5", 4), ("A1", 5), ("B4", 6)];
    let cells = cells.map(|(place, value)| format!(r#"<c r="{place}"><v>{value}</v></c>"#)).concat();
    let (entries, _) = contents(&sheet_of(&format!("<row>{cells}</row></sheetData>"))).unwrap();
    assert_eq!(
        listing(&entries),
        ["0 0 Number(5.0)", "3 1 Number(2.0)", "4 2 Number(4.0)", "8 2 Number(1.0)"]
    );
    assert_eq!(entries.extent(4), (vec![4, 8], 2..3));
}

#[test]
fn a_sheet_must_be_whole_up_to_the_end_of_its_rows() {
    let row = "<row><c><v>1</v></c></row>";
    assert_eq!(contents(&sheet_of(row)).err(), Some(Halt::Damaged));
    let (entries, details) = contents(&sheet_of(&format!("{row}</sheetData><!-- "))).unwrap();
    assert!(listing(&entries).len() == 1 && details.is_none());
}

#[test]
fn every_part_must_have_its_stated_size_and_checksum() {
    let bytes = sheet_of("<row><c><v>1</v></c></row></sheetData>");
    assert!(contents(&bytes).is_ok());
    let listings = Vec::from_iter(memchr::memmem::find_iter(&bytes, b"PK\x01\x02"));
    assert!(listings.len() > 5);
    for (listing, field) in listings.into_iter().flat_map(|listing| [(listing, 16), (listing, 24)]) {
        for change in [1, u8::MAX] {
            let mut damaged = bytes.clone();
            damaged[listing + field] = damaged[listing + field].wrapping_add(change);
            assert_eq!(contents(&damaged).err(), Some(Halt::Damaged));
        }
    }
}
