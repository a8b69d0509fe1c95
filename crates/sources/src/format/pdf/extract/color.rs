//! Colours, only as exactly as it takes to tell whether text stands out from its background.

use hayro_syntax::{
    object::{Name, Object},
    page::Resources,
};

/// Colours whose channels all differ by less than this look the same.
const MIN_CONTRAST: f64 = 0.06;

/// Red, green and blue, each from 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Color([f64; 3]);

impl Color {
    pub(super) const BLACK: Self = Self([0.0; 3]);
    pub(super) const WHITE: Self = Self([1.0; 3]);

    /// Reads one component as grey, three as RGB and four as CMYK.
    pub(super) fn from_components(components: &[f64]) -> Option<Self> {
        match *components {
            [grey] => Some(Self([grey; 3])),
            [red, green, blue] => Some(Self([red, green, blue])),
            [cyan, magenta, yellow, black] => Some(Self(
                [cyan, magenta, yellow].map(|ink| (1.0 - ink) * (1.0 - black)),
            )),
            _ => None,
        }
    }

    pub(super) fn looks_like(self, other: Self) -> bool {
        let mut channels = self.0.iter().zip(other.0);
        channels.all(|(own, other)| (own - other).abs() < MIN_CONTRAST)
    }
}

/// Whether the components of a colour space are grey, RGB or CMYK. Those of spot colours, palettes
/// and patterns are not, so such colours stay unknown.
pub(super) fn is_plain_space(name: &Name<'_>, resources: &Resources<'_>) -> bool {
    let family = match resources.get_color_space(name) {
        Some(Object::Array(definition)) => definition.iter::<Name<'_>>().next(),
        Some(Object::Name(alias)) => Some(alias),
        _ => Some(name.clone()),
    };
    family.is_some_and(|family| {
        matches!(
            family.as_str(),
            "DeviceGray" | "DeviceRGB" | "DeviceCMYK" | "CalGray" | "CalRGB" | "ICCBased"
        )
    })
}
