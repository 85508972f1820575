//! What a library has to say beside its result. The caller decides how to show it.

/// Takes each warning as a sentence without its `warning:`, safe to print.
pub type Warnings<'a> = &'a mut dyn FnMut(String);
