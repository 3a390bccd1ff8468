//! Splits a picture line into literal text and fields.

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Alignment {
    Left,
    Center,
    Right,
}

#[derive(Clone, Copy)]
pub enum Shape {
    /// `@<<<`, `@|||` or `@>>>`, which may end in `...`.
    Text { alignment: Alignment, has_ellipsis: bool },
    /// `@##.##` or `@0#`. Without a point it has no `decimals`.
    Number { decimals: Option<usize>, pads_with_zeros: bool },
    /// `@*`
    Unlimited,
}

#[derive(Clone, Copy)]
pub struct Field {
    pub shape: Shape,
    pub width: usize,
    /// It starts with `^`: text is taken from the front of its variable, and an undefined number is blank.
    pub consumes: bool,
}

/// The literal text at the start of `line`, and the field that follows it. Both are taken off the line.
pub fn next_part<'a>(line: &mut &'a [u8]) -> (&'a [u8], Option<Field>) {
    let (literal, rest) = line.split_at(line.iter().position(|byte| matches!(byte, b'@' | b'^')).unwrap_or(line.len()));
    let field = rest.split_first().map(|(&first, body)| {
        let (shape, length) = shape_of(body);
        Field { shape, width: length + 1, consumes: first == b'^' }
    });
    *line = &rest[field.map_or(0, |field| field.width)..];
    (literal, field)
}

/// The shape that `body` starts with, and its length.
fn shape_of(body: &[u8]) -> (Shape, usize) {
    let run = |from: usize, wanted: u8| from + body[from..].iter().take_while(|&&byte| byte == wanted).count();
    match *body {
        [b'*', ..] => (Shape::Unlimited, 1),
        [b'#', ..] | [b'.' | b'0', b'#', ..] => {
            let pads_with_zeros = body[0] == b'0';
            let point = run(pads_with_zeros.into(), b'#');
            let end = (body.get(point) == Some(&b'.')).then(|| run(point + 1, b'#'));
            (Shape::Number { decimals: end.map(|end| end - point - 1), pads_with_zeros }, end.unwrap_or(point))
        }
        _ => {
            let (alignment, end) = match body.first() {
                Some(b'>') => (Alignment::Right, run(0, b'>')),
                Some(b'|') => (Alignment::Center, run(0, b'|')),
                _ => (Alignment::Left, run(0, b'<')),
            };
            let has_ellipsis = body[end..].starts_with(b"...");
            (Shape::Text { alignment, has_ellipsis }, end + 3 * usize::from(has_ellipsis))
        }
    }
}
