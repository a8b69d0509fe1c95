//! The operators that place and show text.

use hayro_font::kurbo::{Affine, Vec2};
use hayro_syntax::object::{Dict, Object};

use super::{Interpreter, MIN_OPACITY};
use crate::format::pdf::{
    extract::{
        canvas::{DrawnGlyph, Ink},
        font::Font,
    },
    page::Point,
};

impl Interpreter<'_, '_> {
    pub(super) fn draw_text(
        &mut self,
        operator: &[u8],
        numbers: &[f64],
        shown: Option<&Object<'_>>,
    ) {
        match (operator, numbers) {
            (b"BT", _) => self.start_line(Affine::IDENTITY),
            (b"Tm", &[a, b, c, d, e, f]) => self.start_line(Affine::new([a, b, c, d, e, f])),
            (b"Td" | b"TD", &[x, y]) => self.start_line(self.line_matrix * translation(x, y)),
            (b"T*" | b"'" | b"\"", _) => {
                self.start_line(self.line_matrix * translation(0.0, -self.state.leading));
            }
            _ => {}
        }
        match (operator, shown) {
            (b"Tj" | b"'" | b"\"", Some(Object::String(string))) => self.show(string),
            (b"TJ", Some(Object::Array(parts))) => {
                for part in parts.iter::<Object<'_>>() {
                    match part {
                        Object::String(string) => self.show(&string),
                        Object::Number(thousandths) => {
                            self.advance(-thousandths.as_f64() / 1000.0 * self.state.font_size);
                        }
                        _ => {}
                    }
                }
            }
            _ => {}
        }
    }

    fn start_line(&mut self, matrix: Affine) {
        self.line_matrix = matrix;
        self.text_matrix = matrix;
    }

    fn advance(&mut self, distance: f64) {
        if self.state.font.as_deref().is_some_and(Font::is_vertical) {
            self.text_matrix *= translation(0.0, distance);
        } else {
            self.text_matrix *= translation(distance * self.state.horizontal_scale, 0.0);
        }
    }

    fn show(&mut self, bytes: &[u8]) {
        let font = match &self.state.font {
            Some(font) => font.clone(),
            None => self.fonts.load(&Dict::empty()),
        };
        let (along, across) = if font.is_vertical() {
            (Vec2::new(0.0, -1.0), Vec2::new(1.0, 0.0))
        } else {
            (Vec2::new(1.0, 0.0), Vec2::new(0.0, 1.0))
        };
        let size = self.state.font_size;
        let width = size * self.state.horizontal_scale;
        let glyph_space = Affine::new([width, 0.0, 0.0, size, 0.0, self.state.rise]);
        for character in font.decode(bytes) {
            let to_page = self.state.transform * self.text_matrix * glyph_space;
            let start = to_page * Point::ZERO;
            let direction = (to_page * along.to_point() - start).normalize();
            let height = direction.cross(to_page * across.to_point() - start).abs();
            let glyph = DrawnGlyph {
                text: character.text,
                start,
                end: to_page * character.advance.to_point(),
                direction,
                size: height * font.scale,
                style: font.style,
                ink: self.ink(),
                fills_below: self.canvas.fills.len(),
            };
            self.add_glyph(glyph);

            let mut distance = (character.advance.x + character.advance.y) * size;
            distance += self.state.character_spacing;
            if character.takes_word_spacing {
                distance += self.state.word_spacing;
            }
            self.advance(distance);
        }
    }

    fn add_glyph(&mut self, mut glyph: DrawnGlyph) {
        // Word processors embolden a font that has no bold face by also stroking its outline.
        glyph.style.is_bold |= self.state.render_mode == 2;
        // The clip starts as the page, so this also drops text that lies off the page.
        if self.state.clip.contains(glyph.center()) && !self.is_skipping() {
            self.canvas.glyphs.push(glyph);
        }
    }

    fn ink(&self) -> Ink {
        let state = &self.state;
        // Modes 0 and 4 fill the glyph, 1 and 5 stroke it, 2 and 6 do both, and 3 and 7 do neither.
        match (state.render_mode, state.fill_color) {
            (3 | 7, _) => Ink::Invisible,
            (1 | 5, _) => Ink::Other,
            _ if state.opacity * state.form_opacity < MIN_OPACITY => Ink::Invisible,
            (0 | 4, Some(color)) => Ink::Plain(color),
            _ => Ink::Other,
        }
    }
}

fn translation(x: f64, y: f64) -> Affine {
    Affine::translate((x, y))
}
