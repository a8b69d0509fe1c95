//! Writes the smallest PDF files that the tests need.

/// A PDF with one line of text on each page. A page with no text holds a drawing, like a scan.
/// `trailer` has further entries for the file's trailer.
pub(super) fn pdf(pages: &[&str], trailer: &str) -> String {
    // Objects are numbered from 1. After the first three, each page is followed by its content.
    let page_references: String = (0..pages.len())
        .map(|index| format!("{} 0 R ", 4 + 2 * index))
        .collect();
    let mut objects = vec![
        "<< /Type /Catalog /Pages 2 0 R >>".to_owned(),
        format!(
            "<< /Type /Pages /Kids [{page_references}] /Count {} >>",
            pages.len()
        ),
        "<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica >>".to_owned(),
    ];
    for text in pages {
        let content_number = objects.len() + 2;
        objects.push(format!(
            "<< /Type /Page /Parent 2 0 R /MediaBox [0 0 612 792] \
             /Resources << /Font << /F1 3 0 R >> >> /Contents {content_number} 0 R >>"
        ));
        let content = if text.is_empty() {
            "0 0 9 9 re f".to_owned()
        } else {
            format!("BT /F1 12 Tf 72 500 Td ({text}) Tj ET")
        };
        let length = content.len();
        objects.push(format!(
            "<< /Length {length} >>\nstream\n{content}\nendstream"
        ));
    }

    // The cross-reference table gives each object's offset, after an unused entry for number 0.
    let table_size = objects.len() + 1;
    let mut table = format!("xref\n0 {table_size}\n0000000000 65535 f \n");
    let mut body = "%PDF-1.4\n".to_owned();
    for (object, number) in objects.iter().zip(1..) {
        table += &format!("{:010} 00000 n \n", body.len());
        body += &format!("{number} 0 obj\n{object}\nendobj\n");
    }
    let table_offset = body.len();
    format!(
        "{body}{table}trailer\n<< /Size {table_size} /Root 1 0 R {trailer} >>\n\
         startxref\n{table_offset}\n%%EOF\n"
    )
}
