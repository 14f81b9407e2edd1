//! Rows in aligned columns.

use textwrap::core::display_width;

use crate::escape;

/// A wider cell pushes out its own row, and not all the others.
const MAX_ALIGNED_WIDTH: usize = 60;

/// To fit a narrow terminal, no column is squeezed below this.
const MIN_WRAPPED_WIDTH: usize = 16;

const GAP: usize = 2;

/// A heading is just a first row. With a `max_width`, the widest columns are wrapped until the table fits.
pub fn table<Row: IntoIterator<Item: AsRef<str>>>(
    rows: impl IntoIterator<Item = Row>,
    max_width: Option<usize>,
) -> String {
    let cells = |row: Row| row.into_iter().map(|cell| escape::line(cell.as_ref()).into_owned()).collect();
    let rows: Vec<Vec<String>> = rows.into_iter().map(cells).collect();
    let widths = column_widths(&rows, max_width);
    let mut out = String::new();
    for row in &rows {
        let wrap = |(cell, &width)| if max_width.is_some() { textwrap::wrap(cell, width) } else { vec![cell.into()] };
        let cells: Vec<_> = row.iter().map(String::as_str).zip(&widths).map(wrap).collect();
        for index in 0..cells.iter().map(Vec::len).max().unwrap_or(0) {
            let mut line = String::new();
            for (cell, width) in cells.iter().zip(&widths) {
                let text = cell.get(index).map_or("", |text| text);
                line += text;
                line += &" ".repeat(width.saturating_sub(display_width(text)) + GAP);
            }
            // Wrapping can bring the start of a workflow command to the start of a line.
            out += &escape::line(line.trim_end());
            out.push('\n');
        }
    }
    out
}

fn column_widths(rows: &[Vec<String>], max_width: Option<usize>) -> Vec<usize> {
    let limit = max_width.unwrap_or(MAX_ALIGNED_WIDTH);
    let width = |column: usize| {
        let widths = rows.iter().filter_map(|row| row.get(column)).map(|cell| display_width(cell));
        widths.filter(|&width| max_width.is_some() || width <= limit).max().unwrap_or(0).min(limit)
    };
    let mut widths: Vec<_> = (0..rows.iter().map(Vec::len).max().unwrap_or(0)).map(width).collect();
    while max_width.is_some_and(|max| widths.iter().map(|width| width + GAP).sum::<usize>() > max + GAP)
        && let Some(widest) = widths.iter_mut().max().filter(|width| **width > MIN_WRAPPED_WIDTH)
    {
        *widest -= 1;
    }
    widths
}

#[cfg(test)]
mod tests {
    use super::table;

    #[test]
    fn columns_line_up_and_cells_stay_in_their_row() {
        let rows = [["role", "model"], ["éclaireur", "a\nb"], ["偵察", "c"]];
        assert_eq!(table(rows, None), "role       model\néclaireur  a\\u000ab\n偵察       c\n");
    }

    #[test]
    fn the_widest_column_is_wrapped_to_fit() {
        let rows = [["id", "a summary that is too long for one line"], ["other", "short"]];
        assert_eq!(table(rows, Some(30)), "id     a summary that is too\n       long for one line\nother  short\n");
    }
}
