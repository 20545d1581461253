package store.customer;

/** Implemented by the deployment. */
public interface Mailer {
    void send(String to, String subject);
}
