//! Rows in aligned columns.

use crate::escape;

/// A wider cell pushes its own row out, and not all the others.
const MAX_WIDTH: usize = 60;

/// Each cell is kept to one line. A heading is just a first row.
pub fn table<Row: IntoIterator<Item: AsRef<str>>>(rows: impl IntoIterator<Item = Row>) -> String {
    let cells = |row: Row| row.into_iter().map(|cell| escape::line(cell.as_ref()).into_owned()).collect();
    let rows: Vec<Vec<String>> = rows.into_iter().map(cells).collect();
    let width = |column: usize| {
        let widths = rows.iter().filter_map(|row| Some(row.get(column)?.chars().count()));
        widths.filter(|&width| width <= MAX_WIDTH).max().unwrap_or(0)
    };
    let widths: Vec<_> = (0..rows.iter().map(Vec::len).max().unwrap_or(0)).map(width).collect();
    let line = |row: &Vec<String>| {
        let padded: String = row.iter().zip(&widths).map(|(cell, &width)| format!("{cell:width$}  ")).collect();
        format!("{}\n", padded.trim_end())
    };
    rows.iter().map(line).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn columns_line_up_and_cells_stay_in_their_row() {
        assert_eq!(
            super::table([["role", "model"], ["éclaireur", "a\nb"]]),
            "role       model\néclaireur  a\\u000ab\n"
        );
    }
}
