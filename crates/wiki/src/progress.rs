//! How a long job tells its caller how far it has come.

/// Receives the progress of a long job. Each method does nothing by default.
pub trait Progress: Sync {
    /// A stage begins. It has no steps if its length is unknown.
    fn start(&self, _stage: &str, _steps: usize) {}
    /// One step of the current stage is done. Any thread may call this.
    fn advance(&self) {}
    /// Another run holds the wiki, and this one waits for it.
    fn waiting(&self) {}
}
