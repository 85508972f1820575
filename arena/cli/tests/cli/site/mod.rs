//! What a student does on a league's site.
