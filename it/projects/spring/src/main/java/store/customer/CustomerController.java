package store.customer;

import jakarta.validation.Valid;
import jakarta.validation.constraints.Email;
import lombok.Data;
import lombok.RequiredArgsConstructor;
import org.springframework.http.HttpStatus;
import org.springframework.http.ResponseEntity;
import org.springframework.validation.BindingResult;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.server.ResponseStatusException;

@RestController
@RequiredArgsConstructor
public class CustomerController {
    private final CustomerService customers;

    @Data
    public static class Registration {
        @Email
        private String email;

        private boolean termsAccepted;
    }

    @PostMapping("/customers")
    public ResponseEntity<String> register(@Valid @RequestBody Registration form, BindingResult result) {
        if (!form.isTermsAccepted()) {
            result.reject("terms", "The terms must be accepted");
        }
        if (result.hasErrors()) {
            return ResponseEntity.badRequest().body(result.getAllErrors().get(0).getDefaultMessage());
        }
        return ResponseEntity.status(HttpStatus.CREATED)
                .body(customers.register(form.getEmail()).getEmail());
    }

    @GetMapping("/customers/{id}")
    public Customer get(@PathVariable long id) {
        Customer customer = customers.get(id);
        if (customer.isBlocked()) {
            throw new ResponseStatusException(HttpStatus.FORBIDDEN, "The account is blocked");
        }
        return customer;
    }
}
