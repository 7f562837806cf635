//! Colours and spacing: process inks on a dark press bed.

use egui::{Color32, Context, CornerRadius, FontId, Frame, Sense, Stroke, TextStyle, Theme, Ui, Vec2, vec2};

pub const PANEL: Color32 = Color32::from_rgb(0x1b, 0x1a, 0x21);
pub const CARD: Color32 = Color32::from_rgb(0x12, 0x11, 0x17);
pub const RULE: Color32 = Color32::from_rgb(0x31, 0x2f, 0x3b);
pub const TEXT: Color32 = Color32::from_rgb(0xcd, 0xc9, 0xc2);
pub const PAPER: Color32 = Color32::from_rgb(0xf6, 0xef, 0xdf);
pub const CYAN: Color32 = Color32::from_rgb(0x2f, 0xb4, 0xe6);
pub const MAGENTA: Color32 = Color32::from_rgb(0xee, 0x4f, 0x9b);
pub const YELLOW: Color32 = Color32::from_rgb(0xf7, 0xd0, 0x46);
pub const WARNING: Color32 = Color32::from_rgb(0xe0, 0xb0, 0x60);
pub const ERROR: Color32 = Color32::from_rgb(0xff, 0x80, 0x78);

pub fn context() -> Context {
    let context = Context::default();
    context.set_theme(Theme::Dark);
    // The layout counts in the display's own points.
    context.options_mut(|options| options.zoom_with_keyboard = false);
    context.global_style_mut(|style| {
        style.text_styles.insert(TextStyle::Small, FontId::proportional(11.5));
        style.text_styles.insert(TextStyle::Heading, FontId::proportional(21.0));
        style.text_styles.insert(TextStyle::Monospace, FontId::monospace(12.0));
        style.spacing.item_spacing = vec2(8.0, 5.0);
        style.spacing.interact_size = vec2(52.0, 20.0);
        style.spacing.slider_rail_height = 4.0;
        style.spacing.window_margin = 12.into();
        style.spacing.combo_height = 320.0;
        style.interaction.selectable_labels = false;

        let visuals = &mut style.visuals;
        (visuals.panel_fill, visuals.window_fill, visuals.extreme_bg_color) = (PANEL, PANEL, CARD);
        visuals.weak_text_color = Some(Color32::from_rgb(0x8b, 0x88, 0x94));
        visuals.selection.bg_fill = Color32::from_rgb(0x1f, 0x7f, 0xa8);
        visuals.selection.stroke.color = PAPER;
        visuals.slider_trailing_fill = true;
        visuals.handle_shape = egui::style::HandleShape::Circle;
        visuals.indent_has_left_vline = false;
        let widgets = &mut visuals.widgets;
        widgets.noninteractive.bg_stroke = Stroke::new(1.0, RULE);
        let lit = Color32::from_rgb(0x45, 0x42, 0x53);
        for (widget, fill, text) in [
            (&mut widgets.noninteractive, PANEL, TEXT),
            (&mut widgets.inactive, RULE, TEXT),
            (&mut widgets.hovered, lit, PAPER),
            (&mut widgets.open, lit, PAPER),
            (&mut widgets.active, lit, PAPER),
        ] {
            (widget.bg_fill, widget.weak_bg_fill, widget.fg_stroke.color) = (fill, fill, text);
            widget.corner_radius = CornerRadius::same(4);
        }
    });
    context
}

pub fn card() -> Frame {
    Frame::NONE.fill(CARD).corner_radius(6).inner_margin(10)
}

/// Three dots of a rosette.
pub fn logo(ui: &mut Ui) {
    let (room, _) = ui.allocate_exact_size(Vec2::splat(24.0), Sense::hover());
    for (ink, offset) in [(CYAN, vec2(0.0, -5.0)), (MAGENTA, vec2(-6.0, 5.5)), (YELLOW, vec2(6.0, 5.5))] {
        ui.painter().circle_filled(room.center() + offset, 5.2, ink);
    }
}
