//! What a student does on a league's site.

mod by_hand;
mod drafts;
mod editor;
mod java;
mod reading;
mod student;
mod trials;
