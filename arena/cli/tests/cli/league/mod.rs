//! A league, through a real server on a free port of the loopback address.

mod access;
mod durability;
mod frozen;
mod marks;
mod pages;
mod rounds;
pub mod site;
mod uploads;
