pub struct Overlay;
pub struct Presenter;
pub struct Region;
