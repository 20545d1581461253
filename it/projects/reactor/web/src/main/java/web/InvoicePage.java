package web;

import model.Invoice;

public class InvoicePage {
    public String title(Invoice invoice) {
        return invoice.getCents() > 100_000 ? "Large invoice" : "Invoice";
    }
}
