package billing;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import model.Invoice;

public class Billing {
    private final Invoices invoices;

    public Billing(Invoices invoices) {
        this.invoices = invoices;
    }

    public int tax(String number) throws IOException {
        int percent = Integer.parseInt(Files.readString(Path.of("tax-percent.txt")).strip());
        Invoice invoice = invoices.findByNumber(number).orElse(null);
        return invoice == null ? -1 : invoice.getCents() * percent / 100;
    }
}
