//! A league, through a real server on a free port of the loopback address.

mod access;
mod class;
mod copies;
mod durability;
mod exports;
mod finals;
mod frozen;
mod imports;
mod learned;
mod marks;
mod pages;
mod rounds;
pub mod site;
mod staff;
mod uploads;
