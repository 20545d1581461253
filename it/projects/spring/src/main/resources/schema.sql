-- Filled by the nightly export.
create table daily_sales (
    sku varchar(32) not null,
    sold_on date not null,
    units int not null
);
