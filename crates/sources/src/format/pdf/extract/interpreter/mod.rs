//! Runs the operators of a content stream (ISO 32000-1, sections 8 and 9) against a canvas.

mod marked;
mod text;

use std::rc::Rc;

use hayro_font::kurbo::Affine;
use hayro_syntax::{
    content::UntypedIter,
    object::{Dict, Name, Object, Stream},
    page::Resources,
};

use self::marked::MarkedSection;
use super::{
    canvas::Canvas,
    color::{self, Color},
    font::{Font, Fonts},
    layers::Layers,
    path::Path,
};
use crate::format::pdf::page::{Point, Rect};

/// Forms may draw forms. Deeper nesting than this is taken for a loop.
const MAX_FORM_DEPTH: usize = 16;

/// Paint that is more transparent than this cannot be seen.
const MIN_OPACITY: f64 = 0.05;

const UNIT_SQUARE: Rect = Rect::new(0.0, 0.0, 1.0, 1.0);

pub(super) struct Interpreter<'run, 'a> {
    fonts: &'run mut Fonts<'a>,
    layers: &'run Layers,
    canvas: &'run mut Canvas,
    state: State<'a>,
    saved_states: Vec<State<'a>>,
    text_matrix: Affine,
    line_matrix: Affine,
    path: Path,
    /// Whether the path becomes the clip once it is painted.
    path_clips: bool,
    sections: Vec<MarkedSection>,
    form_depth: usize,
}

/// The graphics state, which `q` saves and `Q` restores.
#[derive(Clone)]
struct State<'a> {
    transform: Affine,
    clip: Rect,
    is_clip_exact: bool,
    fill_color: Option<Color>,
    has_plain_color_space: bool,
    opacity: f64,
    /// The opacity with which the enclosing forms are drawn.
    form_opacity: f64,
    /// Whether a blend mode or a mask may let the background through.
    is_blended: bool,
    font: Option<Rc<Font<'a>>>,
    font_size: f64,
    character_spacing: f64,
    word_spacing: f64,
    horizontal_scale: f64,
    leading: f64,
    rise: f64,
    render_mode: u8,
}

impl<'run, 'a> Interpreter<'run, 'a> {
    pub(super) fn new(
        fonts: &'run mut Fonts<'a>,
        layers: &'run Layers,
        canvas: &'run mut Canvas,
        transform: Affine,
    ) -> Self {
        let state = State {
            transform,
            clip: canvas.bounds,
            is_clip_exact: true,
            fill_color: Some(Color::BLACK),
            has_plain_color_space: true,
            opacity: 1.0,
            form_opacity: 1.0,
            is_blended: false,
            font: None,
            font_size: 1.0,
            character_spacing: 0.0,
            word_spacing: 0.0,
            horizontal_scale: 1.0,
            leading: 0.0,
            rise: 0.0,
            render_mode: 0,
        };
        Self {
            fonts,
            layers,
            canvas,
            state,
            saved_states: Vec::new(),
            text_matrix: Affine::IDENTITY,
            line_matrix: Affine::IDENTITY,
            path: Path::default(),
            path_clips: false,
            sections: Vec::new(),
            form_depth: 0,
        }
    }

    /// Like a viewer, this passes over operators that are unknown or have the wrong operands.
    pub(super) fn run(&mut self, content: &[u8], resources: &Resources<'a>) {
        let mut instructions = UntypedIter::new(content);
        let mut numbers = Vec::new();
        while let Some(instruction) = instructions.next() {
            let operator: &[u8] = instruction.operator;
            let operands: Vec<_> = instruction.operands().collect();
            numbers.clear();
            numbers.extend(operands.iter().filter_map(|operand| match operand {
                Object::Number(number) => Some(number.as_f64()),
                _ => None,
            }));
            self.change_state(operator, &numbers);
            self.draw_path(operator, &numbers);
            self.draw_text(operator, &numbers, operands.last().copied());
            match operands.first() {
                Some(Object::Name(name)) => {
                    self.use_name(operator, name, operands.last().copied(), resources);
                }
                Some(Object::Stream(image)) if operator == b"BI" => self.draw_image(image.dict()),
                _ => {}
            }
        }
    }

    fn change_state(&mut self, operator: &[u8], numbers: &[f64]) {
        let state = &mut self.state;
        match (operator, numbers) {
            (b"q", _) => self.saved_states.push(state.clone()),
            (b"Q", _) => {
                if let Some(saved) = self.saved_states.pop() {
                    *state = saved;
                }
            }
            (b"cm", &[a, b, c, d, e, f]) => state.transform *= Affine::new([a, b, c, d, e, f]),
            (b"g" | b"rg" | b"k", _) => {
                state.has_plain_color_space = true;
                state.fill_color = Color::from_components(numbers);
            }
            (b"sc" | b"scn", _) if state.has_plain_color_space => {
                state.fill_color = Color::from_components(numbers);
            }
            (b"Tf", &[size]) => state.font_size = size,
            (b"Tc", &[spacing]) => state.character_spacing = spacing,
            (b"Tw", &[spacing]) => state.word_spacing = spacing,
            (b"Tz", &[percent]) => state.horizontal_scale = percent / 100.0,
            (b"TL", &[leading]) => state.leading = leading,
            (b"Ts", &[rise]) => state.rise = rise,
            (b"Tr", &[mode]) => state.render_mode = mode as u8,
            (b"TD", &[_, down]) => state.leading = -down,
            (b"\"", &[word_spacing, character_spacing]) => {
                state.word_spacing = word_spacing;
                state.character_spacing = character_spacing;
            }
            (b"EMC", _) => self.end_section(),
            _ => {}
        }
    }

    fn draw_path(&mut self, operator: &[u8], numbers: &[f64]) {
        let transform = self.state.transform;
        let point = |x: f64, y: f64| transform * Point::new(x, y);
        match (operator, numbers) {
            (b"m", &[x, y]) => self.path.move_to(point(x, y)),
            (b"l", &[x, y]) => self.path.line_to(point(x, y)),
            (b"c" | b"v" | b"y", _) => {
                let points = numbers.chunks_exact(2).map(|pair| point(pair[0], pair[1]));
                self.path.curve_through(points);
            }
            (b"h", _) => self.path.close(),
            (b"re", &[x, y, width, height]) => {
                self.path.move_to(point(x, y));
                self.path.line_to(point(x + width, y));
                self.path.line_to(point(x + width, y + height));
                self.path.line_to(point(x, y + height));
                self.path.close();
            }
            (b"W" | b"W*", _) => self.path_clips = true,
            (b"S" | b"s" | b"f" | b"F" | b"f*" | b"B" | b"B*" | b"b" | b"b*" | b"n", _) => {
                self.paint_path(operator[0]);
            }

            (b"sh", _) if !self.is_skipping() => {
                self.canvas.image(self.state.clip, self.state.clip)
            }
            _ => {}
        }
    }

    /// Ends the path. `letter` is the first of the operator, which tells stroking from filling.
    fn paint_path(&mut self, letter: u8) {
        let mut path = std::mem::take(&mut self.path);
        if matches!(letter, b's' | b'b') {
            path.close();
        }
        if !self.is_skipping() {
            let state = &self.state;
            let opacity = state.opacity * state.form_opacity;
            if matches!(letter, b'f' | b'F' | b'B' | b'b') && opacity >= MIN_OPACITY {
                let is_opaque = opacity >= 1.0 && !state.is_blended && state.is_clip_exact;
                let color = if is_opaque { state.fill_color } else { None };
                self.canvas.fill(&path, state.clip, color);
            }
            if matches!(letter, b'S' | b's' | b'B' | b'b') {
                self.canvas.stroke(&path, state.clip);
            }
        }
        if std::mem::take(&mut self.path_clips)
            && let Some(bounds) = path.bounds()
        {
            self.state.clip = self.state.clip.intersect(bounds);
            self.state.is_clip_exact &= path.is_rectangle();
        }
    }

    fn draw_image(&mut self, image: &Dict<'_>) {
        if self.is_skipping() {
            return;
        }
        let bounds = self.state.transform.transform_rect_bbox(UNIT_SQUARE);
        // An inline image abbreviates its keys. A stencil of one row of pixels is a rule.
        let is_stencil = image.get("ImageMask").or_else(|| image.get("IM")) == Some(true);
        let rows: Option<u32> = image.get("Height").or_else(|| image.get("H"));
        if is_stencil && rows > Some(1) {
            self.canvas.stencil(bounds, self.state.clip);
        } else {
            self.canvas.image(bounds, self.state.clip);
        }
    }

    /// Runs an operator whose first operand is a name.
    fn use_name(
        &mut self,
        operator: &[u8],
        name: &Name<'_>,
        last_operand: Option<&Object<'_>>,
        resources: &Resources<'a>,
    ) {
        match operator {
            b"Tf" => {
                let dict = resources.get_font(name).unwrap_or_default();
                self.state.font = Some(self.fonts.load(&dict));
            }
            b"cs" => {
                self.state.has_plain_color_space = color::is_plain_space(name, resources);
                self.state.fill_color = None;
            }
            b"gs" => self.set_parameters(&resources.get_ext_g_state(name).unwrap_or_default()),
            b"Do" => {
                if let Some(object) = resources.get_x_object(name) {
                    self.draw_object(&object, resources);
                }
            }
            b"BMC" => self.begin_section(name, &Dict::empty(), false),
            b"BDC" => match last_operand {
                Some(Object::Dict(properties)) => self.begin_section(name, properties, false),
                Some(Object::Name(key)) => {
                    let properties = resources.properties.get(key).unwrap_or_default();
                    let is_hidden = self.layers.hides(&resources.properties, key);
                    self.begin_section(name, &properties, is_hidden);
                }
                _ => self.begin_section(name, &Dict::empty(), false),
            },
            _ => {}
        }
    }

    fn set_parameters(&mut self, parameters: &Dict<'a>) {
        if let Some(opacity) = parameters.get("ca") {
            self.state.opacity = opacity;
        }
        let mode = parameters.get::<Name<'_>>("BM");
        self.state.is_blended |= mode.is_some_and(|mode| mode.as_str() != "Normal")
            || parameters.get::<Dict<'_>>("SMask").is_some();
    }

    /// Draws an image, or a form, which is a content stream of its own.
    fn draw_object(&mut self, object: &Stream<'a>, outer_resources: &Resources<'a>) {
        let dict = object.dict();
        if self.is_skipping() || self.layers.hides(dict, b"OC") {
            return;
        }
        if dict.get::<Name<'_>>("Subtype").as_deref() == Some(b"Image") {
            return self.draw_image(dict);
        }
        let content = match object.decoded_data() {
            Ok(content) if self.form_depth < MAX_FORM_DEPTH => content,
            _ => {
                self.canvas.is_damaged = true;
                return;
            }
        };
        let mut state = self.state.clone();
        state.transform *= dict.get("Matrix").map_or(Affine::IDENTITY, Affine::new);
        if let Some([x0, y0, x1, y1]) = dict.get::<[f64; 4]>("BBox") {
            let bounds = Rect::new(x0, y0, x1, y1);
            state.clip = state
                .clip
                .intersect(state.transform.transform_rect_bbox(bounds));
        }
        if dict.contains_key("Group") {
            state.form_opacity *= state.opacity;
            state.opacity = 1.0;
        }
        let own_resources = dict.get("Resources").map(Resources::new);
        let mut form = Interpreter::new(self.fonts, self.layers, self.canvas, state.transform);
        form.state = state;
        form.form_depth = self.form_depth + 1;
        form.run(&content, own_resources.as_ref().unwrap_or(outer_resources));
    }
}
