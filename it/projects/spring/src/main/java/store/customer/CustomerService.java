package store.customer;

import lombok.RequiredArgsConstructor;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Transactional;
import store.NotFoundException;
import store.customer.Customer.Tier;

@Service
@Transactional
@RequiredArgsConstructor
public class CustomerService {
    private final CustomerRepository customers;
    private final Mailer mailer;

    public Customer register(String email) {
        if (email == null || !email.contains("@")) {
            throw new IllegalArgumentException("That is not an e-mail address");
        }
        if (customers.findByEmailIgnoreCase(email).isPresent()) {
            throw new IllegalStateException("The address is already registered");
        }
        Customer customer = customers.save(new Customer(email));
        mailer.send(email, "Welcome");
        return customer;
    }

    public Customer get(long id) {
        return customers.findById(id).orElseThrow(() -> new NotFoundException("Customer", id));
    }

    public Tier award(long id, int points) {
        Customer customer = get(id);
        customer.setPoints(customer.getPoints() + points);
        Tier earned = customer.getPoints() >= 1000 ? Tier.GOLD : customer.getPoints() >= 250 ? Tier.SILVER : Tier.BASIC;
        if (earned.compareTo(customer.getTier()) > 0) {
            customer.setTier(earned);
            mailer.send(customer.getEmail(), "You have reached " + earned);
        }
        return customer.getTier();
    }
}
