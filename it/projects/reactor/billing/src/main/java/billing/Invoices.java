package billing;

import java.util.Optional;
import model.Invoice;

public interface Invoices {
    void save(Invoice invoice);

    Optional<Invoice> findByNumber(String number);
}
