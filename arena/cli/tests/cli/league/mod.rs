//! A league, through a real server on a free port of the loopback address.

mod access;
mod durability;
mod marks;
mod pages;
mod rounds;
mod site;
mod uploads;
