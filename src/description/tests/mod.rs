mod drawing;
mod mistakes;
mod reading;
mod shrinking;
mod stable;
mod support;
